"""The targets that concern the window. Each program runs in a process of its own, on a real X server."""

import gc
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks import wavelets
from benchmarks.studies import Studies
from benchmarks.timing import (
    Row,
    command_seconds,
    duration,
    faster,
    figures_of,
    in_turns,
    program_path,
    seconds_until,
    under,
    within,
)
from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.gui.collector import favour_the_window

_APP = Path("dist", "pbd-viewer")


def launch(studies: Studies, napari: str) -> Iterator[Row]:
    ways = [partial(seconds_until, "image", "napari_viewer", studies.picture, python=napari)]
    for path in (studies.picture, studies.slice):
        ways += [
            partial(seconds_until, *each, path)
            for each in (("image", "bare"), ("image", "launch"), ("panel", "launch"), ("verdict", "launch"))
        ]
    theirs, *times = in_turns(ways, 9)
    for kind, (bare, image, panel, verdict) in (("PNG", times[:4]), ("DICOM", times[4:])):
        yield faster(f"Launch to the first image, {kind}", image, "napari", theirs, 4)
        yield within(f"Launch to the first image, {kind}", image, "bare PySide6", bare, 1.5)
        yield faster(f"Launch to that image among its tools, {kind}", panel, "napari", theirs, 4)
        yield faster(f"Launch to the first verdict, {kind}", verdict, "napari's image", theirs, 2)


def step(studies: Studies, napari: str) -> Iterator[Row]:
    (series,) = open_paths([studies.long_series]).series
    volume = studies.folder / "volume.npy"
    np.save(volume, [read_image(each).values for each in series.slices])
    ours = figures_of("scripted", "step", studies.long_series)
    theirs = figures_of("napari_viewer", volume, python=napari)
    yield faster("Step one slice of 200 × 512 × 512", ours["step"], "napari", theirs["step"], 5)
    yield under("Every panel follows the step, 95th percentile", ours["panels"], 0.033)
    mine, peer = (f"{each['memory'] / 1e6:.0f} MB" for each in (ours, theirs))
    yield Row(
        "Memory with that series open",
        mine,
        f"napari: {peer}",
        "",
        "lower",
        ours["memory"] < theirs["memory"],
    )


def settings(studies: Studies) -> Iterator[Row]:
    # As `pbd-viewer` sets them. The collector must not search the other benchmarks' libraries.
    favour_the_window()
    gc.freeze()
    with threadpool_limits(1):
        seconds = wavelets.setting_seconds()
    for workspace, times in seconds.items():
        row = under(f"Change a wavelet setting, worst of {len(times)}: {workspace}", max(times), 0.1)
        yield replace(
            row,
            result=f"median {duration(float(np.median(times)))}; {sum(each > 0.1 for each in times)} over",
        )


def stalls(studies: Studies) -> Iterator[Row]:
    long, out = studies.long_series, studies.out
    for work, arguments in {
        "get ready after an empty launch": ("launch",),
        "get ready after a launch on 24 slices": ("launch", studies.short_series),
        "open and score 24 slices": ("open", studies.short_series),
        "open and score 200 slices": ("open", long),
        "open 5,000 DICOM files": ("open", studies.files(5000)),
        "hold a key through 500 pictures": ("hold", studies.pictures),
        "reformat 200 slices": ("reformat", long),
        "pin to Compare": ("compare", long),
        "worklist of 500 pictures": ("worklist", studies.pictures),
        "validate and train on 200 pictures": ("train", studies.cohort(200)),
        "report on 200 slices": ("report", long, out),
        "DICOM objects of 200 slices": ("dicom", long, out),
    }.items():
        figures = figures_of("scripted", *arguments)
        yield under(
            f"Longest stall: {work} ({duration(figures['seconds'])})",
            figures["stall"],
            0.05,
        )


def app(studies: Studies) -> Iterator[Row]:
    if not _APP.is_dir():
        yield Row("Packaged app", "not built")
        return
    size = sum(file.lstat().st_size for file in _APP.rglob("*"))
    yield Row("Packaged app, unpacked", f"{size / 1e6:.0f} MB", target="≤ 300 MB", met=size <= 300e6)
    arguments = (studies.slice, "--screenshot", studies.out / "window.png", "--overwrite")
    programs = (_APP / "pbd-viewer", program_path("pbd-viewer"))
    frozen, plain = in_turns([partial(command_seconds, each, *arguments) for each in programs], 9)
    yield within("Packaged app, launch to a screenshot", frozen, "unfrozen", plain, 1.2)
