"""The training loop and the two networks' losses."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from pbd_viewer.core.detection.evidence import PEAK_CELLS
from pbd_viewer.training.detector.fields import Array, Random
from pbd_viewer.training.detector.networks import LesionNetwork, SurveyNetwork

SMOOTHING = 0.03
"""Forgives the published labels of scope, which are wrong now and then."""

_CHECKPOINT_STEPS = 250
_HAS_BFLOAT16 = any(has for name, has in torch.cpu.get_capabilities().items() if "bf16" in name)
"""Where the processor has to imitate it, it is many times slower than single precision."""


def fit(
    network: LesionNetwork | SurveyNetwork,
    lesson: Callable[[Random], tuple[Array, ...]],
    loss: Callable[..., Tensor],
    *,
    steps: int,
    batch: int,
    rate: float,
    seed: int,
    checkpoint: Path,
) -> None:
    """AdamW with a short warm-up and a linear decay. It goes on from `checkpoint` if that exists."""
    network.to(memory_format=torch.channels_last).train()
    # An earlier stage has frozen the stem, unless it was only read from its checkpoint.
    network.requires_grad_(True)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05, fused=True)
    start = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        start = saved["step"]
    running = 0.0
    for step in (bar := trange(start, steps, desc=checkpoint.stem, mininterval=20)):
        if step >= 200:
            network.backbone.freeze_stem()
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 100, 1, (steps - step) / (0.8 * steps))
        random = np.random.default_rng([seed, step])
        lessons = [lesson(random) for _ in range(batch)]
        inputs, *targets = (torch.from_numpy(np.stack(part)) for part in zip(*lessons, strict=True))
        with torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BFLOAT16):
            # A lesson may give several views of its head.
            outputs = network(inputs.flatten(0, 1)[:, None].contiguous(memory_format=torch.channels_last))
        value = loss([output.float() for output in outputs], *targets)
        optimiser.zero_grad()
        value.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 3)
        optimiser.step()
        running += 0.02 * (value.item() - running)
        bar.set_postfix(loss=running, refresh=False)
        if (step + 1) % _CHECKPOINT_STEPS == 0 or step + 1 == steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step + 1}
            torch.save(state, checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
    network.eval()


def lesion_loss(outputs: list[Tensor], truth: Tensor, weights: Tensor) -> Tensor:
    """Cross-entropy and Dice on each map, and cross-entropy on each map's peak as the slice's score."""
    logits, truth, weights = outputs[0].flatten(2), truth.flatten(2), weights.flatten(2)
    pixels = functional.binary_cross_entropy_with_logits(logits, truth, weights, reduction="none").mean(
        (0, 2)
    )
    found = logits.sigmoid() * weights
    overlap, total = (found * truth).sum(2), (found + truth).sum(2)
    present = (truth.sum(2) > 2).float()
    by_slice = ((1 - (2 * overlap + 1) / (total + 1)) * present).sum(0) / (present.sum(0) + 1)
    pooled = 1 - (2 * overlap.sum(0) + 20) / (total.sum(0) + 20)
    # A diseased slice's peak must lie on its lesion, so that nothing else about the slice can earn the score.
    allowed = torch.where(present[..., None] > 0, truth > 0.05, weights > 0)
    peaks = []
    for channel, cells in enumerate(PEAK_CELLS):
        values, places = logits[:, channel].masked_fill(~allowed[:, channel], -30).topk(cells)
        counted = allowed[:, channel].gather(1, places)
        peaks.append((values * counted).sum(1) / counted.sum(1).clamp(min=1))
    trust = torch.maximum(present, weights.mean(2))
    slices = functional.binary_cross_entropy_with_logits(
        torch.stack(peaks, dim=1), 0.005 + 0.99 * present, trust, reduction="none"
    ).mean(0)
    return (4 * pixels + 0.5 * by_slice + 0.5 * pooled + 0.5 * slices) @ torch.tensor([1, 0.5])


def paired_loss(outputs: list[Tensor], truth: Tensor, weights: Tensor) -> Tensor:
    """`lesion_loss` on both views of each head, and a cost for each map and peak on which they differ."""
    first, second = outputs[0][::2], outputs[0][1::2].flip(3)
    both = torch.stack([first, second])
    maps = both.sigmoid().diff(dim=0).square().sum((3, 4)) / (both.detach().sigmoid().sum((0, 3, 4)) + 20)
    peaks = torch.stack([both[:, :, i].flatten(2).topk(n)[0].mean(2) for i, n in enumerate(PEAK_CELLS)])
    # Peaks far from the threshold may differ freely.
    apart = (peaks / 2).sigmoid().diff(dim=1).square().mean()
    taught = lesion_loss([both.flatten(0, 1)], truth.repeat(2, 1, 1, 1), weights.repeat(2, 1, 1, 1))
    return taught + maps.mean() + 1.5 * apart


def survey_loss(outputs: list[Tensor], content: Tensor, facts: Tensor, maps: Tensor) -> Tensor:
    """Each part counts only where its answer is known."""
    summary, map_logits = outputs
    loss = functional.cross_entropy(summary[:, :-2], content, label_smoothing=SMOOTHING)
    known = ~facts.isnan()
    heights = (summary[:, -2] - facts[:, 0].nan_to_num()).abs()
    t2 = functional.binary_cross_entropy_with_logits(
        summary[:, -1], facts[:, 1].nan_to_num(), reduction="none"
    )
    loss = loss + (2 * heights * known[:, 0] + 0.3 * t2 * known[:, 1]).mean()
    mapped = ~maps[:, 0, 0, 0].isnan()
    if not mapped.any():
        return loss
    map_logits, maps = map_logits[mapped], maps[mapped].clamp(0, 1)
    sums, true_sums = map_logits.sigmoid().sum((2, 3)), maps.sum((2, 3))
    share = (sums[:, 1] / sums[:, 0] - true_sums[:, 1] / true_sums[:, 0]).abs().mean()
    return loss + 4 * functional.binary_cross_entropy_with_logits(map_logits, maps) + 3 * share
