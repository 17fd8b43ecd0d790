"""Not a peer, but a limit: an epoch's matrix products, and nothing between them."""

from itertools import pairwise

import numpy as np

from digitbook.arrays import Array
from digitbook.fast.allocator import reuse_freed_memory

from .work import MLP_SIZES, Job

rng = np.random.default_rng(0)


def matrices(N: int, n_in: int, n_out: int) -> list[Array]:
    shapes = (N, n_in), (n_in, n_out), (N, n_out)
    return [rng.random(shape, np.float32) for shape in shapes]


def epoch(products: list[tuple[Array, Array]], batch_size: int) -> Job:
    reuse_freed_memory()

    def job() -> None:
        for left, right in products * (60_000 // batch_size):
            np.matmul(left, right)

    return job


def mlp_epoch() -> Job:
    products = []
    for i, sizes in enumerate(pairwise(MLP_SIZES)):
        x, W, dy = matrices(200, *sizes)
        products += [(x, W), (x.T, dy)] + ([(dy, W.T)] if i else [])
    return epoch(products, 200)


def rbm_epoch() -> Job:
    (v, W, h), (both_v, _, both_h) = matrices(100, 784, 400), matrices(200, 784, 400)
    return epoch([(v, W), (W, h.T), (v, W), (both_v.T, both_h)], 100)
