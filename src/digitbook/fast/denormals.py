"""Keep decaying numbers out of the range where many processors are far slower."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Array


def flush_tiny_values(steps: int, state: Sequence[Array]) -> None:
    """Now and then, zero the running means of weights that get no gradient.

    Left alone they sink below 1e-38, and become denormal.
    """
    if steps % 100 == 0:
        for array in state:
            array *= np.abs(array) > 1e-30
