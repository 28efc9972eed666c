"""The Cohort workspace's requests and their answers. Each job imports what it needs in its own process."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.core.methods.catalogue import METHODS
from pbd_viewer.core.progress import Progress
from pbd_viewer.core.validation.labels import Meaning, UnclearLabels
from pbd_viewer.core.validation.results import Census, Palette, Plan, Plot, Validation

if TYPE_CHECKING:
    from pbd_viewer.core.apart import Phases
    from pbd_viewer.core.models.file import ModelFile
    from pbd_viewer.core.validation.samples import Samples


@dataclass(frozen=True)
class Request:
    cohort: str
    test: str = ""
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    methods: tuple[str, ...] = ()
    plan: Plan = field(default_factory=Plan)


@dataclass(frozen=True)
class Survey:
    name: str
    meanings: Mapping[str, Meaning | None]
    census: Census | None
    """None while a label has no meaning."""


@dataclass(frozen=True)
class Outcome:
    validations: tuple[Validation, ...]
    plots: tuple[Plot, ...]
    model_file: ModelFile | None = None


def survey_job(request: Request, phases: Phases) -> Survey:
    try:
        samples, meanings = _measure(request, phases)
    except UnclearLabels as error:
        return Survey(Path(error.source).name, error.meanings, None)
    return Survey(samples.name, meanings, samples.census)


def validation_job(request: Request, palette: Palette, phases: Phases) -> Outcome:
    samples, _ = _measure(request, phases)
    from pbd_viewer.core.validation.validate import compare

    validations = compare(
        samples, [METHODS[name] for name in request.methods], request.plan, phases("Validating")
    )
    return Outcome(validations, _plots(validations, palette, phases))


def training_job(request: Request, palette: Palette, phases: Phases) -> Outcome:
    samples, _ = _measure(request, phases)
    from pbd_viewer.core.validation.train import train_on

    trained = train_on(samples, METHODS[request.methods[0]], request.plan, progress=phases("Training"))
    validations = (trained.validation,) if trained.validation else ()
    return Outcome(validations, _plots(validations, palette, phases), trained.model_file)


def saving_job(validations: Sequence[Validation], folder: Path, overwrite: bool, phases: Phases) -> int:
    from pbd_viewer.core.validation.saving import save_results

    phases("Saving")
    return save_results(validations, folder, "pdf", overwrite=overwrite)


def locate_case(case: Slice, progress: Progress) -> tuple[Series, int]:
    """The series that holds a case, and the case's place among the slices that get a verdict."""
    from pbd_viewer.core.images.reformat import for_verdict
    from pbd_viewer.core.images.scan import open_paths

    sources = case.cut.stack.slices if case.cut else (case,)
    for series in open_paths({each.file for each in sources}, progress=progress).series:
        judged = for_verdict(series).slices
        if case in judged or case in series.slices:
            return series, judged.index(case) if case in judged else len(judged) // 2
    raise UnreadableFile(case.path, "the file has changed or gone since the validation")


def _measure(request: Request, phases: Phases) -> tuple[Samples, dict[str, Meaning]]:
    for name in request.methods:
        METHODS[name].check_trainable()
    from pbd_viewer.core.validation.cohort import read_cohort

    cohort = read_cohort(request.cohort, request.meanings, progress=phases("Listing files"))
    test = (
        read_cohort(request.test, request.meanings, progress=phases("Listing files"))
        if request.test
        else None
    )
    progress = phases("Reading images")
    from pbd_viewer.core.validation.samples import measure_cohort

    features = [METHODS[name].features for name in request.methods]
    samples = measure_cohort(cohort, features, test=test, progress=progress)
    return samples, {**cohort.meanings, **(test.meanings if test else {})}


def _plots(validations: Sequence[Validation], palette: Palette, phases: Phases) -> tuple[Plot, ...]:
    if not validations:
        return ()
    phases("Drawing")
    from pbd_viewer.core.validation.plots import render_plots

    return tuple(render_plots(validations, palette))
