"""Look for cliffs: time the public functions on shapes that nobody tuned them for.

python -m benchmarks.scaling prints the cost per example, which should fall or stay
level as the batch grows. Then it checks a long run for float64 and denormal numbers.
"""

import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import digitbook as db
from digitbook.arrays import Array
from digitbook.nn.protocol import Layer

from .machine import hardware
from .speed.contender import peak_megabytes
from .speed.work import Job

rng = np.random.default_rng(0)
Case = Callable[[int], Job]  # from a number of examples to a job


def pixels(*shape: int) -> Array:
    return rng.random(shape, np.float32)


def both_passes(layer: Layer, *shape: int) -> Case:
    def job(x: Array) -> object:
        y, backward = layer(x, rng)
        return backward(y)

    return lambda n: partial(job, pixels(n, *shape))


def batch_cases() -> Iterator[tuple[str, Case]]:
    conv, rbm = partial(db.Conv2D, rng=rng), db.RBM(784, 400, rng=rng)
    elementwise = db.ReLU(), db.Sigmoid(), db.Dropout(0.5)
    for title, layer, shape in [
        ("Dense 784→300", db.Dense(784, 300, rng=rng), (784,)),
        ("ReLU, Sigmoid, Dropout", db.Sequential(*elementwise), (784,)),
        ("Conv 5×5, 28×28×1→16", conv(1, 16, 5), (28, 28, 1)),
        ("Conv 3×3, 50×50×3→16", conv(3, 16, 3, padding=1), (50, 50, 3)),
        ("Conv 3×3 stride 2, 50×50×3→16", conv(3, 16, 3, 2), (50, 50, 3)),
        ("Conv 3×3, 14×14×32→64", conv(32, 64, 3, padding=1), (14, 14, 32)),
        ("Conv 5×5, 25×25×32→64", conv(32, 64, 5, padding=2), (25, 25, 32)),
        ("Pool 2×2, 50×50×3", db.MaxPool2D(), (50, 50, 3)),
        ("Pool 3×3 stride 2, 25×25×16", db.MaxPool2D(3, 2), (25, 25, 16)),
        ("Small CNN, 28×28×1", db.small_cnn(rng=rng), (28, 28, 1)),
        ("Small CNN, 50×50×3", db.small_cnn((50, 50, 3), rng=rng), (50, 50, 3)),
    ]:  # fmt: skip
        yield title, both_passes(layer, *shape)
    loss, cd = db.softmax_cross_entropy, db.contrastive_divergence(rbm)
    yield "Loss", lambda n: partial(loss, pixels(n, 10), np.zeros(n, int))
    yield "distort, 50×50×3", lambda n: partial(db.distort, pixels(n, 50, 50, 3), rng)
    yield "CD-1, 784×400", lambda n: partial(cd, [pixels(n, 784)], rng)
    yield "Free energy", lambda n: partial(rbm.free_energy, pixels(n, 784))


def dataset_cases(folder: Path) -> Iterator[tuple[str, Case]]:
    net = db.mlp([784, 30, 10], rng=rng)

    def save(n: int) -> Path:
        for split, count in ("train", n), ("test", 10):
            db.write_idx(
                folder / f"{split}-images", np.full((count, 784, 1), 9, np.uint8)
            )
            db.write_idx(folder / f"{split}-labels", np.arange(count) % 10)
        return folder

    def epoch(images: Array) -> object:
        labels = np.zeros(len(images), int)
        return db.fine_tune(net, (images, labels), rng=rng, epochs=1, progress=False)

    tile = db.tile_raster_images
    yield "write_idx", lambda n: partial(save, n)
    yield "read_idx", lambda n: partial(db.read_idx, save(n) / "train-images")
    yield "load_dataset", lambda n: partial(db.load_dataset, save(n), 5000)
    yield "Tiling", lambda n: partial(tile, pixels(n, 784), (28, 28), (n // 100, 100))
    yield "MLP epoch", lambda n: partial(epoch, pixels(n, 784))
    yield "predict", lambda n: partial(db.predict, net, pixels(n, 784))


def table(cases: Iterator[tuple[str, Case]], sizes: list[int], repeats: int) -> None:
    print("\n| Per example |", " | ".join(f"{n:,}" for n in sizes), "|")
    print("|---" * (1 + len(sizes)) + "|")
    for title, case in cases:
        cells = []
        for n in sizes:
            job = case(n)
            kilobytes = 1000 * peak_megabytes(job)  # this warms up, too
            seconds = min(timeit.repeat(job, number=1, repeat=repeats))
            cells.append(f"{1e6 * seconds / n:,.1f} µs, {kilobytes / n:,.1f} kB")
        print(f"| {title} |", " | ".join(cells), "|", flush=True)


def long_run() -> None:
    """Overfit hard, which drives gradients and momentum towards zero."""
    data, net = [a[:640] for a in db.load_mnist().train], db.mlp([784, 64, 10], rng=rng)
    objective, adam = db.classification(net), db.Adam(net.params, 0.01)

    def census() -> tuple[int, int]:
        arrays = [*net.params, *adam.m, *adam.v, *objective(data, rng)[1]]
        tiny = np.finfo(np.float32).tiny
        denormal = sum(np.sum((a != 0) & (np.abs(a) < tiny)) for a in arrays)
        return sum(a.dtype != np.float32 for a in arrays), denormal

    history = db.train(
        objective, adam, data, steps=20_000, batch_size=32, rng=rng,
        monitor=census, every=199, progress=False,
    )  # fmt: skip
    wide, denormal = np.max(list(history.monitored.values()), axis=0)
    total = 4 * db.count_parameters(net)
    print(f"\n20,000 steps of Adam: at worst {wide} arrays were not float32,")
    print(f"and {denormal} of {total:,} numbers were denormal.")


if __name__ == "__main__":
    print(hardware())
    long_run()
    table(batch_cases(), [1, 32, 1000], repeats=3)
    with TemporaryDirectory() as scratch:
        table(dataset_cases(Path(scratch)), [60_000, 600_000], repeats=1)
