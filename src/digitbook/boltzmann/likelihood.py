"""How probable an RBM finds the data: log p(v) = −F(v) − log Z. The hard part is Z."""

import numpy as np
from numpy.random import Generator

from ..arrays import Array, check_counts
from ..nn.layers import sigmoid
from .rbm import RBM, as_units, bernoulli, softplus

MAX_UNITS = 25


def log_partition_exact(rbm: RBM) -> float:
    """log Z, by listing every state of the smaller layer, a few at a time."""
    W, a, b = (param.astype(np.float64) for param in rbm.params)
    if len(a) > len(b):
        W, a, b = W.T, b, a  # the energy treats the two layers alike
    if len(a) > MAX_UNITS:
        raise ValueError(
            f"the smaller layer has {len(a)} units, and listing its 2^{len(a)} states "
            f"would take too long; the limit is {MAX_UNITS}. Use log_partition_ais"
        )
    log_Z, chunk = -np.inf, max(1, 2**16 // len(b))
    for start in range(0, 2 ** len(a), chunk):
        numbers = np.arange(start, min(start + chunk, 2 ** len(a)))
        states = (numbers[:, np.newaxis] >> np.arange(len(a)) & 1).astype(np.float64)
        minus_F = states @ a + softplus(states @ W + b).sum(axis=1)
        log_Z = np.logaddexp(log_Z, np.logaddexp.reduce(minus_F))
    return float(log_Z)


def log_partition_ais(
    rbm: RBM,
    *,
    rng: Generator,
    runs: int = 100,
    temperatures: int = 10_000,
    data: Array | None = None,
) -> float:
    """An estimate of log Z by annealed importance sampling: see `ais_runs`.

    It errs on the low side more often than not, which flatters the model. Pass the
    training images as `data` if you can: without them the runs start from the RBM's
    own visible biases, which after CD training can leave the estimate many nats low.
    """
    return log_mean_exp(
        ais_runs(rbm, rng=rng, runs=runs, temperatures=temperatures, data=data)
    )


def ais_runs(
    rbm: RBM,
    *,
    rng: Generator,
    runs: int = 100,
    temperatures: int = 10_000,
    data: Array | None = None,
) -> Array:
    """Each run's own estimate of log Z, of shape `(runs,)`.

    As beta rises from 0 to 1, a model of independent pixels turns into the RBM.
    A wide spread is a warning, but runs that agree may all have missed the same mode.
    """
    check_counts(runs=runs, temperatures=temperatures)
    W, a, b = rbm.params
    a0 = base_biases(rbm, data)
    log_Z0 = softplus(a0.astype(np.float64)).sum() + len(b) * np.log(2)
    estimates = np.full(runs, log_Z0)
    v = bernoulli(np.tile(sigmoid(a0), (runs, 1)), rng)
    for step in range(temperatures):
        before, beta = step / temperatures, (step + 1) / temperatures
        z = v @ W + b
        # How much this step lowers each chain's free energy.
        estimates += (beta - before) * (v @ (a - a0))
        estimates += (softplus(beta * z) - softplus(before * z)).sum(axis=1)
        h = bernoulli(sigmoid(beta * z), rng)
        v = bernoulli(sigmoid((beta * h) @ W.T + (a0 + beta * (a - a0))), rng)
    return estimates


def base_biases(rbm: RBM, data: Array | None) -> Array:
    """Biases of the starting model: those that match `data`'s means, or the RBM's."""
    a = rbm.params[1]
    if data is None:
        return a
    on = as_units(data, len(a), "visible").sum(axis=0, dtype=np.float64)
    log_odds: Array = np.log((on + 1) / (len(data) - on + 1))  # never infinite
    return log_odds.astype(a.dtype)


def log_mean_exp(x: Array) -> float:
    """log(mean(exp(x))), without overflow."""
    return float(np.logaddexp.reduce(x) - np.log(len(x)))
