"""Finds copies of one image that were resaved, resized, brightened, padded or mirrored."""

import numpy as np
from PIL import Image
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pbd_viewer.core.methods.features import Array

_SIDE = 32
_LEAST_CORRELATIONS = (0.8, 0.9)
_CERTAIN = 0.995
_MOST_COPIES = 30
_BLOCK = 512


def head_box(unit: Array) -> tuple[Array, tuple[int, int, int, int]]:
    """The bright part of an image scaled from 0 to 1, and its top, bottom, left and right."""
    head = unit > 0.5 * unit.mean() + 0.02
    # A caption or a ruler beside the head is too thin to widen the box.
    profiles = (ndimage.median_filter(head.mean(axis=axis), 15, mode="constant") for axis in (1, 0))
    rows, columns = (np.flatnonzero(profile > 0.1 * profile.max()).tolist() for profile in profiles)
    if len(rows) < 2 or len(columns) < 2:
        return head, (0, len(unit), 0, len(unit))
    return head, (rows[0], rows[-1] + 1, columns[0], columns[-1] + 1)


def fingerprint(unit: Array) -> Array:
    """(2, 32, 32): the head alone, which padding does not change, and the frame, which windowing does not."""
    top, bottom, left, right = head_box(unit)[1]
    return np.array([_detail(unit[top:bottom, left:right]), _detail(unit)])


def _detail(values: Array) -> Array:
    """Local contrast, scaled to unit length. Every head has much the same outline, so detail must count."""
    picture = Image.fromarray(values.astype(np.float32))
    small = np.asarray(picture.resize((_SIDE, _SIDE), Image.Resampling.BILINEAR))
    detail = small - ndimage.gaussian_filter(small, 1)
    detail /= np.sqrt(ndimage.gaussian_filter(detail**2, 1.5)) + 0.2 * detail.std() + 1e-6
    detail -= detail.mean()
    return detail / (np.linalg.norm(detail) or 1)


def near_duplicates(fingerprints: Array) -> Array:
    """(pairs, 2) indices of images that are alike, the lower first."""
    count = len(fingerprints)
    plain, mirrored = (each.reshape(count, 2, -1) for each in (fingerprints, fingerprints[..., ::-1]))
    found = []
    for start in range(0, count, _BLOCK):
        block = plain[start : start + _BLOCK]
        alike = [
            _stand_out(
                np.maximum(block[:, view] @ plain[:, view].T, block[:, view] @ mirrored[:, view].T), least
            )
            for view, least in enumerate(_LEAST_CORRELATIONS)
        ]
        found.append(np.argwhere(np.any(alike, axis=0)) + np.array([start, 0]))
    # Each of a pair must stand out for the other.
    pairs, votes = np.unique(np.sort(np.concatenate(found), axis=1), axis=0, return_counts=True)
    return pairs[votes == 2]


def _stand_out(likeness: Array, least: float) -> Array:
    """Heads registered to one template are all alike, so a copy must also be much nearer than the crowd."""
    rank = 1 + min(max(likeness.shape[1] // 3, 4), _MOST_COPIES)
    crowd = np.partition(likeness, -rank, axis=1)[:, -rank, None] if rank <= likeness.shape[1] else 0
    return likeness > np.clip(1 - 0.4 * (1 - crowd), least, _CERTAIN)


def join(count: int, pairs: Array) -> Array:
    """A group number for each of `count` things, such that each pair shares one."""
    links = coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(count, count))
    return connected_components(links, directed=False)[1]
