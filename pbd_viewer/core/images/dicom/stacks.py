"""Sorting the frames of one DICOM series into stacks: one plane, one contrast, each position once."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from pbd_viewer.core.images.dicom.frames import Frame
from pbd_viewer.core.images.orientation import dot, normal, plane_of
from pbd_viewer.core.images.series import Geometry, Series

Frames = list[Frame]

_PARALLEL = 0.9998
"""The cosine of about one degree."""
_SAME_PLACE_MM = 0.02
_SAME_ECHO = 1.05
"""Scanners let the echo time of one stack drift a little."""


def _split(frames: Iterable[Frame], key: Callable[[Frame], Hashable]) -> list[Frames]:
    parts = defaultdict(list)
    for frame in frames:
        parts[key(frame)].append(frame)
    return list(parts.values())


def _runs(values: Iterable[float], together: Callable[[float, float], bool]) -> dict[float, float]:
    """Map each value to the lowest of its run of near neighbours."""
    runs: dict[float, float] = {}
    lowest = None
    for value in sorted(set(values)):
        if lowest is None or not together(lowest, value):
            lowest = value
        runs[value] = lowest
    return runs


def _acquired(frame: Frame) -> tuple[float, int, int]:
    return frame.number or 0, frame.serial, frame.slice.frame


def _by_kind(frames: Frames) -> list[Frames]:
    """Split echoes, sizes and files of unplaced frames, which never share a stack."""
    times = (frame.template.acquisition.echo_time_ms or 0 for frame in frames)
    echoes = _runs(times, lambda lowest, time: time <= lowest * _SAME_ECHO)

    def kind(frame: Frame) -> Hashable:
        slice = frame.slice
        echo = frame.echo or 1, echoes[frame.template.acquisition.echo_time_ms or 0]
        clip = frame.serial if frame.multi_frame and not slice.geometry else None
        return echo, slice.rows, slice.columns, frame.colour, clip, slice.geometry is None

    return _split(frames, kind)


def _by_plane(frames: Frames) -> list[Frames]:
    recent: list[tuple[Geometry, float, float, int]] = []
    planes: dict[Hashable, int] = {}

    def plane(frame: Frame) -> int:
        geometry, (height, width) = frame.slice.geometry, frame.slice.spacing_mm or (1, 1)
        exact = geometry and (geometry.right, geometry.down), height, width
        if exact not in planes:
            planes[exact] = len(planes)
            if geometry:
                for other, other_height, other_width, index in recent:
                    alike = abs(height / other_height - 1) + abs(width / other_width - 1) < 0.01
                    if (
                        alike
                        and min(dot(geometry.right, other.right), dot(geometry.down, other.down)) > _PARALLEL
                    ):
                        planes[exact] = index
                        break
                else:
                    # Only the latest planes are compared, so that a rotating projection stays linear.
                    recent[:] = [(geometry, height, width, planes[exact]), *recent[:31]]
        return planes[exact]

    return _split(frames, plane)


def _depths(frames: Frames) -> list[float]:
    """Millimetres along the normal."""
    geometries = [frame.slice.geometry for frame in frames if frame.slice.geometry]
    if not geometries:
        return [0.0] * len(frames)
    direction = normal(geometries[0])
    return [dot(geometry.origin, direction) for geometry in geometries]


def _places(frames: Frames) -> dict[int, Hashable]:
    """For each frame, by its `id`, what it must not share with another frame of its stack."""
    depths = _depths(frames)
    runs = _runs(depths, lambda lowest, depth: depth - lowest < _SAME_PLACE_MM)
    if len(set(runs.values())) > 1:
        return {id(frame): runs[depth] for frame, depth in zip(frames, depths, strict=True)}
    # A film of one place, or images with no place: only a copy is a repeat.
    placed = frames[0].slice.geometry is not None
    return {
        id(frame): (
            None if placed and frame.number is not None else frame.instance,
            frame.number,
            frame.slice.frame,
        )
        for frame in frames
    }


def _by_folder(frames: Frames, places: dict[int, Hashable]) -> list[Frames]:
    """Keep folders apart if they repeat each other, as copies and anonymised patients do; else join them."""
    joined: Frames = []
    apart = []
    taken: set[Hashable] = set()
    for part in sorted(
        _split(frames, lambda frame: os.path.dirname(frame.slice.path)), key=len, reverse=True
    ):
        numbers: set[Hashable] = {frame.number for frame in part}
        marks = numbers if len(numbers) > 1 else {(places[id(frame)], frame.number) for frame in part}
        if marks.isdisjoint(taken) or len(part) == 1:
            taken |= marks
            joined += part
        else:
            apart.append(part)
    return [joined, *apart]


_REASONS_TO_REPEAT: tuple[Callable[[Frame], Hashable], ...] = (
    lambda frame: frame.template.acquisition.image_type,
    lambda frame: frame.template.acquisition.echo_time_ms,
    lambda frame: frame.template.acquisition.b_value,
    lambda frame: frame.template.acquisition.sequence_name,
    lambda frame: frame.template.description,
    lambda frame: frame.template.study,
    lambda frame: frame.template.frame_of_reference,
    lambda frame: frame.inversion_ms,
    lambda frame: frame.time_point[0],
    lambda frame: frame.time_point[1],
    lambda frame: frame.serial if frame.multi_frame else None,
)


def _without_repeats(frames: Frames, places: dict[int, Hashable], reason: int = 0) -> list[Frames]:
    def most_repeats(part: Frames) -> int:
        return max(Counter(places[id(frame)] for frame in part).values())

    repeats = most_repeats(frames)
    if repeats == 1:
        return [frames]
    for index in range(reason, len(_REASONS_TO_REPEAT)):
        parts = _split(frames, _REASONS_TO_REPEAT[index])
        # A value that changes from slice to slice explains nothing, and would shred the stack.
        if 1 < len(parts) <= repeats and max(map(most_repeats, parts)) < repeats:
            return [stack for part in parts for stack in _without_repeats(part, places, index + 1)]
    seen: Counter[Hashable] = Counter()

    def occurrence(frame: Frame) -> int:
        seen[places[id(frame)]] += 1
        return seen[places[id(frame)]]

    # Copies go last, so that a copy of an early volume's slice does not displace a later volume's.
    copies: Counter[Hashable] = Counter()
    order = {}
    for frame in sorted(frames, key=lambda frame: (len(frame.slice.path), frame.serial)):
        original = frame.instance, frame.number, frame.slice.frame, places[id(frame)]
        order[id(frame)] = copies[original], _acquired(frame)
        copies[original] += 1
    return _split(sorted(frames, key=lambda frame: order[id(frame)]), occurrence)


def _ordered(frames: Frames) -> Frames:
    frames = sorted(frames, key=_acquired)
    depths = _depths(frames)
    if max(depths) - min(depths) < _SAME_PLACE_MM:
        return frames
    return [frames[index] for index in sorted(range(len(frames)), key=depths.__getitem__)]


def _spacing_notes(frames: Frames) -> tuple[float | None, tuple[str, ...]]:
    """The usual step, and what is amiss with the others."""
    steps = [after - before for before, after in pairwise(_depths(frames))]
    if not steps or min(steps) < _SAME_PLACE_MM / 2:
        return None, ()
    median = sorted(steps)[(len(steps) - 1) // 2]
    usual = [step for step in steps if abs(step / median - 1) <= 0.1]
    step = sum(usual) / len(usual)
    multiples = [other / step for other in steps]
    if all(abs(multiple - 1) <= 0.1 for multiple in multiples):
        return step, ()
    if all(multiple > 0.5 and abs(multiple - round(multiple)) <= 0.1 for multiple in multiples):
        missing = sum(round(multiple) - 1 for multiple in multiples)
        count = "1 slice is" if missing == 1 else f"{missing} slices are"
        return step, (f"{count} missing: the usual step is {step:.3g} mm, the widest {max(steps):.3g} mm.",)
    return step, (f"Slices may be missing: they lie from {min(steps):.3g} to {max(steps):.3g} mm apart.",)


def _series(frames: Frames, *, mixed: bool = False) -> Series:
    frames = sorted(frames, key=_acquired) if mixed else _ordered(frames)
    step, notes = (None, ()) if mixed else _spacing_notes(frames)
    # Named after the first frame found, which stays in its stack as the scan goes on.
    first = min(frames, key=lambda frame: (frame.serial, frame.slice.frame))
    return replace(
        frames[0].template,
        key=first.key,
        plane="mixed" if mixed else plane_of(first.slice.geometry),
        slices=tuple(frame.slice for frame in frames),
        step_mm=step,
        gaps=notes,
        burned_in_text=any(frame.template.burned_in_text for frame in frames),
    )


def _labelled(stacks: list[Series]) -> list[Series]:
    """Add to each description what tells the stack from its siblings."""
    labels: Sequence[Callable[[Series], str]] = (
        lambda stack: stack.plane if stack.plane != "none" else "",
        lambda stack: f"TE {time:g} ms" if (time := stack.acquisition.echo_time_ms) else "",
        lambda stack: f"b {b:g}" if (b := stack.acquisition.b_value) is not None else "",
    )
    telling = [label for label in labels if len(set(map(label, stacks))) > 1]
    names = [tuple(filter(None, (label(stack) for label in telling))) for stack in stacks]
    totals, seen = Counter(names), Counter[tuple[str, ...]]()
    labelled = []
    for stack, name in zip(stacks, names, strict=True):
        seen[name] += 1
        words = ", ".join([*name, f"{seen[name]} of {totals[name]}"] if totals[name] > 1 else name)
        labelled.append(
            replace(stack, description=f"{stack.description} ({words})".strip()) if words else stack
        )
    return labelled


def stack_frames(frames: Frames) -> list[Series]:
    """The stacks of one series, which all keep its UID. Every frame is in exactly one."""
    stacks: list[Series] = []
    for kind in _by_kind(frames):
        # Single images in planes of their own (a localiser, a rotating projection) stay together.
        loose: defaultdict[int, Frames] = defaultdict(list)
        for plane in _by_plane(kind):
            places = _places(plane)
            parts = [
                part for folder in _by_folder(plane, places) for part in _without_repeats(folder, places)
            ]
            if plane[0].slice.geometry and all(len(part) == 1 for part in parts):
                for copy, part in enumerate(parts):
                    loose[copy] += part
            else:
                stacks += map(_series, parts)
        stacks += (_series(views, mixed=len(views) > 1) for views in loose.values())
    return _labelled(stacks)
