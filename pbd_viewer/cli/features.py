"""`pbd features`"""

import math
import os
from typing import TYPE_CHECKING

import click

from pbd_viewer.cli.console import json_option, print_json, say
from pbd_viewer.cli.verdicts import chosen_model
from pbd_viewer.core.errors import PbdError, WrongUsage
from pbd_viewer.core.methods.catalogue import MAIN_METHOD, find_method

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image

_FEATURES_ALONE = {"wpte": "wpte-fsvm", "wpse": "wpse-fsvm"}


@click.command()
@click.argument("file")
@click.option(
    "--method", "name", metavar="NAME", help=f"What this method measures.  [default: {MAIN_METHOD}]"
)
@click.option("--q", type=float, help="The order of the packet entropies; 1 is Shannon's.  [default: 0.8]")
@click.option(
    "--model", metavar="NAME_OR_FILE", help="A trained model's own features, and how far each pushed it."
)
@click.option("--slice", "frame", type=click.IntRange(1), help="Of a file that holds several.  [default: 1]")
@json_option
def features(
    file: str, name: str | None, q: float | None, model: str | None, frame: int | None, as_json: bool
) -> None:
    """Print one image's features: by default, the 16 wavelet packet Tsallis entropies."""
    if model and (name or q is not None):
        raise click.UsageError("a model has its own method and q; give --model alone")
    name = name or MAIN_METHOD
    try:
        method = find_method(_FEATURES_ALONE.get(name.lower(), name))
    except PbdError as error:
        raise click.BadParameter(str(error), param_hint="--method") from error
    if q is not None and not 0 < q < math.inf:
        raise click.BadParameter("it must be a number above 0", param_hint="--q")
    if q is not None and method.q is None:
        raise click.BadParameter(f"{name} has no q", param_hint="--q")
    from pbd_viewer.core.methods.measuring import named_features

    if os.path.isdir(file):
        raise click.BadParameter(f"{file} is a folder; name one image", param_hint="FILE")
    image = _read(file, frame)
    if model:
        from pbd_viewer.core.methods.explain import explain

        explanation = explain(loaded := chosen_model(model), image)
        if explanation is None:
            raise WrongUsage(f"{model}: this model outlines lesions, and has no features to list")
        name, names, unit = loaded.card.method, explanation.names, explanation.unit
        columns = {"values": explanation.values.tolist(), "push": explanation.push.tolist()}
    else:
        names, values, unit = named_features(method, image, q)
        columns = {"values": values.tolist()}
    if as_json:
        print_json({"method": name, "unit": unit, "names": names, **columns})
        return
    say(unit + "; push towards pathological" * bool(model), err=True)
    for feature, *numbers in zip(names, *columns.values(), strict=True):
        say("\t".join([feature, *(f"{number:.6f}" for number in numbers)]))


def _read(file: str, number: int | None) -> Image:
    from pbd_viewer.core.images.read import read_image, slices_of

    slices = slices_of(file)
    if (number or 1) > len(slices):
        raise click.BadParameter(f"{file} ends at slice {len(slices)}", param_hint="--slice")
    if len(slices) > 1 and number is None:
        say(f"{file} holds {len(slices)} slices, and this is the first. --slice chooses another.", err=True)
    return read_image(slices[(number or 1) - 1])
