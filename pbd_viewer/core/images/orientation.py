"""One way round for every image: the patient's right on the screen's left, the nose or the crown up."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.series import UNTURNED, Geometry, Plane, Series, Slice, Spacing, Turn, Vector

# For each plane, the patient's directions that the screen's right and its foot should show.
_STANDARD: dict[Plane, tuple[Vector, Vector]] = {
    "sagittal": ((0, 1, 0), (0, 0, -1)),
    "coronal": ((1, 0, 0), (0, 0, -1)),
    "axial": ((1, 0, 0), (0, 1, 0)),
}
_LETTERS = ("RL", "AP", "IS")
# A second letter joins the first once an edge leans by more than about 15 degrees.
_LEANING = 0.26


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def as_vector(values: Iterable[float]) -> Vector:
    x, y, z = map(float, values)
    return x, y, z


def unit(vector: Iterable[float]) -> Vector:
    x, y, z = as_vector(vector)
    length = math.hypot(x, y, z)
    return x / length, y / length, z / length


def moved(point: Vector, direction: Vector, distance: float) -> Vector:
    return as_vector(start + distance * step for start, step in zip(point, direction, strict=True))


def _opposite(direction: Vector) -> Vector:
    return moved((0, 0, 0), direction, -1)


def _main_axis(direction: Vector) -> int:
    return max((2, 1, 0), key=lambda axis: abs(direction[axis]))


@lru_cache(maxsize=256)
def _normal(a: Vector, b: Vector) -> Vector:
    cross = unit((a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]))
    return cross if cross[_main_axis(cross)] > 0 else _opposite(cross)


def normal(geometry: Geometry) -> Vector:
    """The direction in which slices are ordered: to the patient's left, back or crown."""
    return _normal(geometry.right, geometry.down)


def _plane(right: Vector, down: Vector) -> Plane:
    return list(_STANDARD)[_main_axis(_normal(right, down))]


def plane_of(geometry: Geometry | None) -> Plane:
    return _plane(geometry.right, geometry.down) if geometry else "none"


@lru_cache(maxsize=256)
def _standard_turn(right: Vector, down: Vector) -> Turn:
    to_right, to_foot = _STANDARD[_plane(right, down)]
    as_stored = abs(dot(right, to_right)) + abs(dot(down, to_foot))
    transpose = abs(dot(down, to_right)) + abs(dot(right, to_foot)) > as_stored
    if transpose:
        right, down = down, right
    return Turn(transpose, dot(down, to_foot) < 0, dot(right, to_right) < 0)


def standard_turn(stored: Geometry | None) -> Turn:
    """The turn that brings stored pixels nearest to the standard view of their plane."""
    return _standard_turn(stored.right, stored.down) if stored else UNTURNED


def _turn_layout(
    turn: Turn, rows: int, columns: int, spacing: Spacing | None, geometry: Geometry | None
) -> tuple[int, int, Spacing | None, Geometry | None]:
    if turn.transpose:
        rows, columns, spacing = columns, rows, spacing and (spacing[1], spacing[0])
        geometry = geometry and Geometry(geometry.origin, geometry.down, geometry.right)
    if geometry:
        origin, right, down = geometry.origin, geometry.right, geometry.down
        height, width = spacing or (1, 1)
        if turn.flip_vertical:
            origin, down = moved(origin, down, (rows - 1) * height), _opposite(down)
        if turn.flip_horizontal:
            origin, right = moved(origin, right, (columns - 1) * width), _opposite(right)
        geometry = Geometry(origin, right, down)
    return rows, columns, spacing, geometry


def _turn_slice(slice: Slice, turn: Turn, /, **changes: Any) -> Slice:
    rows, columns, spacing, geometry = _turn_layout(
        turn, slice.rows, slice.columns, slice.spacing_mm, slice.geometry
    )
    return replace(slice, rows=rows, columns=columns, spacing_mm=spacing, geometry=geometry, **changes)


def upright(stored: Slice, turn: Turn | None = None) -> Slice:
    """A slice that is described as stored, in the standard view. Without geometry, say which turn that is."""
    turn = turn or standard_turn(stored.geometry)
    return stored if turn == UNTURNED else _turn_slice(stored, turn, turn=turn)


def turn_array(array: NDArray[Any], turn: Turn) -> NDArray[Any]:
    if turn.transpose:
        array = array.swapaxes(0, 1)
    return array[:: -1 if turn.flip_vertical else 1, :: -1 if turn.flip_horizontal else 1]


def turn_image(image: Image, turn: Turn) -> Image:
    if turn == UNTURNED:
        return image
    rows, columns = image.values.shape
    _, _, spacing, geometry = _turn_layout(turn, rows, columns, image.spacing_mm, image.geometry)
    return replace(
        image,
        values=turn_array(image.values, turn),
        colour=None if image.colour is None else turn_array(image.colour, turn),
        deep_colour=None if image.deep_colour is None else turn_array(image.deep_colour, turn),
        spacing_mm=spacing,
        geometry=geometry,
        aspect=1 / image.aspect if turn.transpose else image.aspect,
    )


def _then(first: Turn, second: Turn) -> Turn:
    vertical, horizontal = first.flip_vertical, first.flip_horizontal
    if second.transpose:
        vertical, horizontal = horizontal, vertical
    return Turn(
        first.transpose != second.transpose,
        vertical != second.flip_vertical,
        horizontal != second.flip_horizontal,
    )


def to_stored(slice: Slice, array: NDArray[Any]) -> NDArray[Any]:
    """Take an array in display orientation, such as a mask, back to the file's pixel order."""
    turn = _then(slice.turn, slice.user_turn)
    unflipped = turn_array(array, turn._replace(transpose=False))
    return np.ascontiguousarray(turn_array(unflipped, Turn(turn.transpose)))


def turn_words(turn: Turn) -> str:
    """What the user has done to a picture, which its sides depend on."""
    mirrored = sum(turn) % 2
    rotated = turn.transpose or turn.flip_vertical
    return " and ".join(["rotated"] * rotated + ["flipped"] * mirrored).capitalize()


def can_turn(series: Series) -> bool:
    """Only images with no geometry turn: the others are already the right way round."""
    return all(slice.geometry is None for slice in series.slices)


def turned(series: Series, quarter_turns: int, mirrored: bool = False) -> Series:
    """The series as it is now shown, rotated clockwise and then mirrored left to right. It keeps its key."""
    if not can_turn(series):
        return series
    turn = UNTURNED
    for _ in range(quarter_turns % 4):
        turn = _then(turn, Turn(transpose=True, flip_horizontal=True))
    turn = _then(turn, Turn(flip_horizontal=mirrored))
    return turned_by(series, [turn] * len(series.slices))


def turned_by(series: Series, turns: Iterable[Turn]) -> Series:
    """With a further turn of the user's for each slice."""
    pairs = zip(series.slices, turns, strict=True)
    slices = (_turn_slice(slice, turn, user_turn=_then(slice.user_turn, turn)) for slice, turn in pairs)
    return replace(series, slices=tuple(slices))


def _letters(direction: Vector) -> str:
    axes = sorted(range(3), key=lambda axis: -abs(direction[axis]))
    return "".join(_LETTERS[axis][direction[axis] > 0] for axis in axes if abs(direction[axis]) > _LEANING)


def edge_letters(geometry: Geometry | None) -> tuple[str, str, str, str]:
    """The patient's side at the left, top, right and bottom edge. Blank without geometry."""
    if geometry is None:
        return "", "", "", ""
    right, down = geometry.right, geometry.down
    return _letters(_opposite(right)), _letters(_opposite(down)), _letters(right), _letters(down)


def _placed(slice: Slice) -> tuple[Geometry, Spacing]:
    if slice.geometry is None:
        raise PbdError(f"{slice.path}: the image does not say where it lies in the patient")
    return slice.geometry, slice.spacing_mm or (1, 1)


def patient_point(slice: Slice, x: float, y: float) -> Vector:
    """The LPS millimetres of a point of the displayed image, whose top left pixel spans 0 to 1."""
    geometry, (height, width) = _placed(slice)
    return moved(moved(geometry.origin, geometry.right, (x - 0.5) * width), geometry.down, (y - 0.5) * height)


def pixel_of(slice: Slice, point: Vector) -> tuple[float, float]:
    """The (x, y) of the displayed image that lies nearest to a point of the patient."""
    geometry, (height, width) = _placed(slice)
    offset = moved(point, geometry.origin, -1)
    return dot(offset, geometry.right) / width + 0.5, dot(offset, geometry.down) / height + 0.5


def nearest_slice(series: Series, point: Vector) -> int:
    """The index of the slice whose plane passes nearest to a point of the patient."""

    def distance(index: int) -> float:
        geometry, _ = _placed(series.slices[index])
        return abs(dot(point, normal(geometry)) - dot(geometry.origin, normal(geometry)))

    return min(range(len(series.slices)), key=distance)
