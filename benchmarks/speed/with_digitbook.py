"""Our side, through the public API only."""

import time
from functools import partial
from itertools import count

import numpy as np

import digitbook as db
from digitbook.training.loop import Objective
from digitbook.training.optimizers import Optimizer

from .work import EXAMPLES, GOAL, GZIPPED, MAX_EPOCHS, MLP_SIZES, RAW, Job

data, rng = db.load_mnist(), np.random.default_rng(0)


def epoch(
    objective: Objective, optimizer: Optimizer, model: str, batch_size: int
) -> Job:
    used = data.train[:1] if model == "rbm" else data.train
    arrays = [array[: EXAMPLES[model]] for array in used]
    return lambda: db.train(
        objective, optimizer, arrays,
        epochs=1, batch_size=batch_size, rng=rng, progress=False,
    )  # fmt: skip


def mlp_steps() -> Job:
    net = db.mlp(MLP_SIZES, rng=rng)
    return epoch(db.classification(net), db.SGD(net.params, 0.1, 0.9), "mlp", 200)


def rbm_steps() -> Job:
    rbm = db.RBM(784, 400, rng=rng)
    objective = db.contrastive_divergence(rbm, persistent=True)
    return epoch(objective, db.SGD(rbm.params, 0.05), "rbm", 100)


def small_cnn_steps() -> Job:
    net = db.small_cnn(rng=rng)
    return epoch(db.classification(net), db.Adam(net.params, 1e-3), "small_cnn", 64)


def wide_cnn_steps() -> Job:
    net = db.wide_cnn(rng=rng)
    return epoch(db.classification(net), db.Adam(net.params, 1e-4), "wide_cnn", 50)


def mlp_predict() -> Job:
    return partial(db.predict, db.mlp(MLP_SIZES, rng=rng), data.test.images)


def small_cnn_predict() -> Job:
    return partial(db.predict, db.small_cnn(rng=rng), data.test.images)


def wide_cnn_predict() -> Job:
    return partial(db.predict, db.wide_cnn(rng=rng), data.test.images[:2000])


def time_to_goal() -> Job:
    """The small CNN, in cycles of warm-up and decay. A new seed each time."""
    seeds, steps = count(), 1200  # about what 99% takes on the validation set

    def job() -> float:
        rng = np.random.default_rng(next(seeds))
        net, seconds = db.small_cnn(rng=rng), 0.0
        for cycle in range(MAX_EPOCHS):
            start = time.perf_counter()
            adam = db.Adam(net.params, db.warmup_linear_decay(0.01 / 2**cycle, steps))
            db.train(
                db.classification(net), adam, data.train,
                steps=steps, batch_size=64, rng=rng, progress=False,
            )  # fmt: skip
            seconds += time.perf_counter() - start
            if db.accuracy(net, data.test) >= GOAL:
                return seconds
        return np.inf

    return job


def read_raw() -> Job:
    return partial(db.read_idx, RAW)


def read_gzip() -> Job:
    return partial(db.read_idx, GZIPPED)


def tile() -> Job:
    rows = data.test.images.reshape(-1, 784)
    return partial(db.tile_raster_images, rows, (28, 28), (100, 100), (1, 1))
