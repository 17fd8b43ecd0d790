"""Cut large arrays into pieces that fit in a core's cache."""

import math
from collections.abc import Iterator, Sequence

from ..arrays import Array

BLOCK = 2**15  # elements


def blocks(*lists: Sequence[Array]) -> Iterator[Sequence[Array]]:
    """Like `zip(*lists)`, but large arrays come a few rows at a time, as views.

    An update passes over its arrays many times. Finishing one small piece before
    starting the next keeps those passes in the cache.
    """
    for arrays in zip(*lists):
        if arrays[0].size <= BLOCK:
            yield arrays
            continue
        rows = math.ceil(len(arrays[0]) * BLOCK / arrays[0].size)
        for start in range(0, len(arrays[0]), rows):
            yield [array[start : start + rows] for array in arrays]
