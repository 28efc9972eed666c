"""How the slice numbers in an export relate to the image numbers that an archive shows."""

from pbd_viewer.core.export.wording import image_number
from pbd_viewer.core.records.scoring import ScoredSeries


def numbering(scored: ScoredSeries) -> tuple[str, ...]:
    """A sentence, where the two differ."""
    if scored.resliced:
        plane = scored.source.plane
        return (
            f"Slice numbers count the axial cuts of this {plane} volume from the feet up, not its images.",
        )
    named = sorted(index for index in {scored.key_slice, scored.verdict.largest_slice} if index is not None)
    if len(scored.slices) == 1 or not any(image_number(scored.source, index) for index in named):
        return ()
    numbers = {index + 1: scored.source.slices[index].number for index in named}
    pairs = (f"slice {place} is image {number}" for place, number in numbers.items() if number is not None)
    return (f"Slices are counted in the order of their positions: {', and '.join(pairs)} of the series.",)
