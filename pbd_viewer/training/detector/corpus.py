"""The training slices in memory: each framed on its head, with its lesions, brain and fluid."""

from collections import defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pbd_viewer.core.detection.framing import COLUMNS, ROWS, Frame, cut_out, find_head
from pbd_viewer.training.detector.fields import HEIGHT, WIDTH, Array, blur, grow, mix, ramp
from pbd_viewer.training.detector.sets import Row
from pbd_viewer.training.detector.tissue import cranial_cavity, fluid_share, midline_mirror


@dataclass(frozen=True, eq=False)
class Head:
    """One slice. Its maps run from 0 to 1; the image has its brain tissue at 1."""

    image: Array
    mass: Array
    plaques: Array
    unsure: Array
    """Where the outlines cannot be trusted, so that nothing is taught there."""
    cavity: Array
    fluid: Array
    sequence: str
    height: float = np.nan
    """From 0 at the foot of its series to 1 at the top of the brain."""
    breadth: float = 1.0
    """The head's width against the widest slice of its series."""

    def fluid_tone(self) -> float | None:
        """The brightness of pure fluid, if the slice shows any."""
        pure = self.image[self.fluid > 0.9]
        return float(np.median(pure)) if pure.size else None


Corpus = dict[str, list[Head]]
NOTHING = np.zeros((HEIGHT, WIDTH), np.float32)
_LAST_BRAIN = 0.64
"""The breadth above which a slice near the top of the head is sure to hold brain."""
_RELABELLED = {
    "MPX1028_synpic24628": "other-plane",
    "MPX1412_synpic22160": "axial-brain-mr",
    "MPX2033_synpic47290": "axial-brain-mr",
    "MPX2266_synpic21024": "axial-brain-mr",
    "MPX2328_synpic34919": "axial-brain-mr",
    "MPX2328_synpic34920": "axial-brain-mr",
}
"""Training pictures whose published label is plainly wrong (model-labelled). Test labels are left alone."""


def load_corpus(rows: list[Row]) -> Corpus:
    """The rows' heads, in groups that are drawn from at set rates."""
    pictures = {row: row.image().values.astype(np.float32) for row in rows}
    frames = {row: find_head(picture) for row, picture in pictures.items()}
    places = _places(pictures)
    corpus: Corpus = defaultdict(list)
    for row, frame in frames.items():
        if frame is None:
            continue
        height, breadth = places.get((row.subject, row.number), (np.nan, 1.0))
        head = replace(_head(row, pictures[row], frame), height=height, breadth=breadth)
        if group := _group(row, head):
            corpus[group].append(head)
        if row.folder == "tumour-t1c" and (healthy := _unaffected_half(head)):
            corpus["clear-t1c"].append(healthy)
        if row.folder == "ms-t2" and (head.plaques + head.unsure).sum() < 260:
            corpus["clear-ms"].append(_without_plaques(head))
    return dict(corpus)


def framed(picture: Array, frame: Frame) -> Array:
    """The frame and a margin round it, with the background at 0."""
    x, y = frame.width * (WIDTH / COLUMNS - 1) / 2, frame.height * (HEIGHT / ROWS - 1) / 2
    wider = Frame(frame.left - x, frame.top - y, frame.right + x, frame.bottom + y, frame.background)
    return np.maximum(cut_out(picture, wider, HEIGHT, WIDTH) - np.float32(frame.background), 0)


def reframed(image: Array, sequence: str = "") -> Head:
    """Frame an altered head afresh, as it would be framed if it came from a file."""
    image = np.ascontiguousarray(image, np.float32)
    frame = find_head(image)
    return plain_head(framed(image, frame) if frame else cv2.resize(image, (WIDTH, HEIGHT)), sequence)


def plain_head(image: Array, sequence: str = "") -> Head:
    """An image of which nothing more is known."""
    level = max(float(image[50:170, 40:145].mean()), float(image.max()) / 8, 1e-3)
    return Head(image / np.float32(level), NOTHING, NOTHING, NOTHING, NOTHING, NOTHING, sequence)


def _head(row: Row, picture: Array, frame: Frame) -> Head:
    image = framed(picture, frame)
    if row.folder == "scope":
        return plain_head(image)
    lesion = NOTHING
    if row.mask:
        mask = row.lesion().astype(np.float32)
        lesion = np.minimum(framed(mask, replace(frame, background=0)), 1)
    if row.folder == "tumour-t2-stripped":
        cavity = (blur(image, 1) > 0.12 * image.max()).astype(np.float32)
    else:
        cavity = cranial_cavity(image, lesion, row.sequence)
    tissue = image[(cavity > 0.5) & (lesion < 0.1)]
    share = {"T2": 0.4, "PD": 0.5}.get(row.sequence, 0.6)
    image = image / np.float32(
        max(np.quantile(tissue if tissue.size else image, share), image.max() / 8, 1e-3)
    )
    fluid = fluid_share(image, cavity, row.sequence) * (1 - lesion)
    head = Head(image, lesion, NOTHING, NOTHING, cavity, fluid, row.sequence)
    if row.folder == "ms-t2":
        return _with_plaques(head)
    if row.folder == "tumour-t1c":
        # These masks leave out the oedema, which the others include.
        return replace(head, unsure=(grow(lesion > 0.5, 14) - grow(lesion > 0.5, 2)).astype(np.float32))
    return head


def _with_plaques(head: Head) -> Head:
    """Outlines that are tiny, or no brighter than their surroundings, are left untaught."""
    count, labels = cv2.connectedComponents((head.mass > 0.4).astype(np.uint8))
    plaques, unsure = NOTHING.copy(), NOTHING.copy()
    for label in range(1, count):
        spot = labels == label
        ring = (grow(spot, 4) > 0) & ~(grow(spot, 1) > 0)
        if spot.sum() >= 10 and np.quantile(head.image[spot], 0.7) > 1.15 * np.median(head.image[ring]):
            plaques[spot] = 1
        else:
            unsure[grow(spot, 2) > 0] = 1
    return replace(head, mass=NOTHING, plaques=plaques, unsure=unsure)


def _without_plaques(head: Head) -> Head:
    """Paint the few plaques over: the only clinical T2 without lesions that there is."""
    holes = grow(head.plaques + head.unsure > 0.3, 2).astype(np.float32)
    known = (1 - holes) * (1 - head.fluid) + 1e-4
    filled = mix(head.image, blur(head.image * known, 3) / blur(known, 3), blur(holes, 0.7))
    return replace(head, image=filled, plaques=NOTHING, unsure=NOTHING, fluid=head.fluid * (1 - holes))


def _unaffected_half(head: Head) -> Head | None:
    """A contrast T1 without a tumour, made of the far half and its mirror image."""
    if not 20 < head.mass.sum() < 1300:
        return None
    matrix, across = midline_mirror(head.image)
    across = across * np.sign(across[head.mass > 0.5].mean())
    if across[head.mass > 0.5].min() < 12:
        return None
    image, cavity, fluid = (
        mix(
            values, cv2.warpAffine(values, matrix, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC), ramp(across, 1, 7)
        )
        for values in (head.image, head.cavity, head.fluid)
    )
    return Head(image, NOTHING, NOTHING, NOTHING, cavity.clip(0, 1), fluid.clip(0, 1), head.sequence)


def _places(pictures: dict[Row, Array]) -> dict[tuple[str, int | None], tuple[float, float]]:
    """The height and breadth of each slice of the whole FLAIR series."""
    stacks: dict[str, dict[int, Array]] = defaultdict(dict)
    for row, picture in pictures.items():
        if row.folder == "glioma-flair" and row.number is not None:
            stacks[row.subject][row.number] = blur(picture, 2)
    places: dict[tuple[str, int | None], tuple[float, float]] = {}
    for subject, stack in stacks.items():
        numbers = sorted(stack)
        middle = len(numbers) // 2
        level = 0.6 * np.median(stack[numbers[middle]][90:170, 90:170])
        widths = np.array([(stack[number] > level).any(axis=0).sum() for number in numbers])
        breadths = np.minimum(widths / widths[middle], 1)
        breadths[:middle] = 1
        top = np.flatnonzero(breadths > _LAST_BRAIN)[-1]
        places |= {(subject, n): (i / top, float(breadths[i])) for i, n in enumerate(numbers)}
    return places


def _group(row: Row, head: Head) -> str | None:
    if row.folder == "scope":
        return f"{_RELABELLED.get(row.path.stem, row.kind)}-{row.site}"
    if row.folder in ("glioma-flair", "glioma-t1"):
        name = row.sequence.lower()
        if row.mask:
            # The FLAIR outline of a tumour's edge shows next to nothing on T1.
            return f"glioma-{name}" if name == "flair" or head.mass.sum() > 500 else None
        return f"clear-{name}" if head.breadth > _LAST_BRAIN else "vertex"
    if row.folder == "tumour-t1c":
        return "pituitary" if "_pi_" in row.path.name else "tumour-t1c"
    if row.folder == "healthy-ixi":
        return f"ixi-{row.sequence.lower()}"
    return {"healthy-t2-m4raw": "m4raw", "tumour-t2-stripped": "tumour-t2"}.get(row.folder, row.folder)
