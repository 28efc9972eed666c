"""The best basis: the packets that hold an image's energy in the fewest coefficients."""

import numpy as np
from numpy.typing import NDArray

from pbd_viewer.core.wavelets.decomposition import Decomposition
from pbd_viewer.core.wavelets.filtering import Grid
from pbd_viewer.core.wavelets.subbands import NAMED_LEVELS, ROOT, Subband

# A split must gain more than rounding can, or empty subbands would split at random.
_LEAST_GAIN = 1e-12


def best_basis(decomposition: Decomposition) -> tuple[Subband, ...]:
    """Split a packet only where that lowers the entropy (Coifman and Wickerhauser 1992).

    The search starts from level 1 and ends at `NAMED_LEVELS`, or at the decomposition's level before that.
    """
    depth = min(decomposition.packet_level, NAMED_LEVELS)
    energy = float(np.square(decomposition.pixels).sum()) or 1.0
    costs = {level: _entropy_cost(decomposition.grids[level], energy) for level in range(1, depth + 1)}

    def best_below(parent: Subband) -> tuple[float, tuple[Subband, ...]]:
        choices = [best(child) for child in parent.children()]
        return sum(cost for cost, _ in choices), tuple(leaf for _, leaves in choices for leaf in leaves)

    def best(subband: Subband) -> tuple[float, tuple[Subband, ...]]:
        own = float(costs[subband.level][subband.row, subband.column])
        if subband.level < depth and (below := best_below(subband))[0] < own - _LEAST_GAIN:
            return below
        return own, (subband,)

    return best_below(ROOT)[1]


def _entropy_cost(grid: Grid, energy: float) -> NDArray[np.float64]:
    """`-sum(p * log(p))` of each subband, where p is a coefficient's share of the image's energy."""
    costs = []
    # A row of subbands at a time stays in the processor's cache.
    for row in grid:
        p = np.square(row)
        p *= 1 / energy
        logs = p + np.finfo(float).tiny
        costs.append(-np.einsum("yjx,yjx->j", p, np.log(logs, out=logs)))
    return np.array(costs)
