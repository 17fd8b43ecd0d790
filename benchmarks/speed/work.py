"""The work that is timed. A contender has one function per piece of work that it does.

That function sets the work up and returns a job to time. A job that leaves part of its
running time out, such as scoring a test set, returns the seconds that count.

Importing digitbook changes a process's threads and allocator, so the peers never do.
They find their inputs in the folder that they are started in.
"""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

Job = Callable[[], object]

MLP_SIZES = 784, 300, 100, 10
EXAMPLES = {"mlp": 60_000, "rbm": 20_000, "small_cnn": 9_600, "wide_cnn": 1_000}
GOAL, MAX_EPOCHS = 0.99, 14
RAW, GZIPPED = Path("images.idx"), Path("images.idx.gz")


class Work(NamedTuple):
    title: str
    peers: list[str]
    conditions: tuple[str, ...] = ("one", "all", "busy")
    repeats: int = 7


WORK = {
    "mlp_steps": Work("MLP, 300 steps", ["pytorch", "scikit_learn", "jax"]),
    "rbm_steps": Work("RBM, 200 steps", ["pytorch", "scikit_learn"]),
    "small_cnn_steps": Work("Small CNN, 150 steps", ["pytorch"]),
    "wide_cnn_steps": Work("Wide CNN, 20 steps", ["pytorch", "jax"]),
    "mlp_predict": Work("MLP, predict 10,000", ["pytorch"]),
    "small_cnn_predict": Work("Small CNN, predict 10,000", ["pytorch"]),
    "wide_cnn_predict": Work("Wide CNN, predict 2,000", ["pytorch"]),
    "read_raw": Work("Read IDX, 47 MB", ["idx2numpy"], ("one",)),
    "read_gzip": Work("Read IDX, gzipped", ["idx2numpy"], ("one",)),
    "tile": Work("Tile 10,000 images", ["loop"], ("one",)),
    "time_to_goal": Work("To 99.0%, different networks", ["pytorch"], ("one",), 3),
}


def write_inputs(folder: Path) -> None:
    import digitbook as db

    data, rng = db.load_mnist(), np.random.default_rng(0)
    np.savez(folder / "train", *data.train)
    np.savez(folder / "test", *data.test)
    np.savez(folder / "mlp", *db.mlp(MLP_SIZES, rng=rng).params)
    np.savez(folder / "wide_cnn", *db.wide_cnn(rng=rng).params)
    shipped = db.MNIST_FOLDER / "train-images-idx3-ubyte.gz"
    (folder / GZIPPED).write_bytes(shipped.read_bytes())
    db.write_idx(folder / RAW, db.read_idx(shipped))


def read_input(name: str) -> list[np.ndarray]:
    """A split's images and labels, or a network's starting parameters."""
    with np.load(f"{name}.npz") as arrays:
        return list(arrays.values())
