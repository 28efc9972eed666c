"""A Python program that reproduces what the window shows."""

import os
from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.wavelets.settings import Viewing
from pbd_viewer.core.wavelets.subbands import Switches
from pbd_viewer.core.wavelets.subject import Subject, shift_note

_PROGRAM = """\
from pathlib import Path

from pbd_viewer.core.export.figure import save_figure
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.series import {types}
{imports}from pbd_viewer.core.wavelets.features import entropy_features, feature_subbands
from pbd_viewer.core.wavelets.rows import rows_of
from pbd_viewer.core.wavelets.settings import Style, Transform

images = [
{images}]
transforms = [
{transforms}]
rows = rows_of(images, transforms, {style!r})

for row in rows:
    decomposition = row.dwt.decomposition  # .coefficients(subband) are PyWavelets' own
    subbands = feature_subbands(decomposition, packet={packet})
    features = entropy_features(decomposition, subbands, q={q})
    print(dict(zip(features.names, features.values.tolist())))
{reconstruction}
save_figure(rows, Path("decomposition.png"){note})
"""
_RECONSTRUCTION = """\
    rebuilt = reconstruct(decomposition, Switches(frozenset(map(Subband.named, {names}))))
    print("RMS error", rebuilt.rms_error)
"""


def snippet(subjects: Sequence[Subject], viewing: Viewing) -> str:
    """The rows' own transforms are used, and the rest of the settings come from `viewing`."""
    types: set[str] = set()
    images, imports = "", ""
    for each in subjects:
        image = f"read_image({_literal(_located(each.slice), types)})"
        images += f"    shifted({image}, *{each.shift}),\n" if any(each.shift) else f"    {image},\n"
    if any(any(each.shift) for each in subjects):
        imports += "from pbd_viewer.core.wavelets.subject import shifted\n"
    if viewing.switches.off:
        imports += "from pbd_viewer.core.wavelets.reconstruction import reconstruct\n"
        imports += "from pbd_viewer.core.wavelets.subbands import Subband, Switches\n"
    return _PROGRAM.format(
        types=", ".join(sorted(types)),
        imports=imports,
        images=images,
        transforms="".join(f"    {each.transform!r},\n" for each in subjects),
        style=viewing.style,
        packet=viewing.packet_features,
        q=viewing.q,
        note=f", note={note!r}" if (note := shift_note(subjects)) else "",
        reconstruction=_reconstruction(viewing.switches),
    )


def _reconstruction(switches: Switches) -> str:
    return _RECONSTRUCTION.format(names=sorted(band.name for band in switches.off)) if switches.off else ""


def _located(slice_: Slice) -> Slice:
    """With paths that hold in any folder. A stored slice's position is read from its file."""
    archive = slice_.archive and os.path.abspath(slice_.archive)
    slice_ = replace(slice_, path=os.path.abspath(slice_.path), archive=archive)
    if slice_.cut is None:
        return replace(slice_, geometry=None, owner=None)
    stack = slice_.cut.stack
    stack = replace(stack, slices=tuple(map(_located, stack.slices)))
    return replace(slice_, cut=slice_.cut._replace(stack=stack))


def _literal(value: Any, types: set[str]) -> str:
    """Source text for a slice or a part of one, less the defaults. The names it uses join `types`."""
    if is_dataclass(value):
        parts = {f.name: getattr(value, f.name) for f in fields(value) if getattr(value, f.name) != f.default}
    elif hasattr(value, "_asdict"):
        parts = value._asdict()
    elif isinstance(value, tuple):
        return f"({', '.join(_literal(each, types) for each in value)}{',' * (len(value) == 1)})"
    else:
        return repr(value.item() if hasattr(value, "item") else value)
    types.add(type(value).__name__)
    arguments = ", ".join(f"{name}={_literal(part, types)}" for name, part in parts.items())
    return f"{type(value).__name__}({arguments})"
