import re

from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.names import any_spelling, plain_spelling


@given(
    st.text(st.characters(categories=("L", "M", "N", "P")), min_size=1, max_size=12) | st.text("aäeéoøuüsßæ")
)
def test_every_name_matches_its_own_pattern(name):
    assert re.fullmatch(any_spelling(name), name, re.IGNORECASE)
    assert re.fullmatch(any_spelling(name), plain_spelling(name), re.IGNORECASE)
