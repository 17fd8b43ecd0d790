"""The Gibbs sampler."""

from ..arrays import Array
from ..boltzmann.rbm import RBM
from .interactive import Interactive, pack


def gibbs_sampler(rbm: RBM, digits: Array) -> Interactive:
    """Run a chain from noise, or from one of the first 20 `digits` with a gap in it.

    The mean free energy of all the `digits`, rounded to 0 and 1, is marked for scale.
    """
    n_visible = len(rbm.params[0])
    if n_visible != 784:
        raise ValueError(f"expected an RBM for 28×28 pixels, not {n_visible}")
    if len(digits) == 0:
        raise ValueError("there are no digits to start from")
    typical = float(rbm.free_energy(digits.round()).mean())
    return Interactive(
        "sampler",
        params=[pack(param) for param in rbm.params],
        digits=[pack(digit.round().ravel(), "i1") for digit in digits[:20]],
        typical=typical,
    )
