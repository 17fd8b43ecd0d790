"""The work that is timed. A contender has one function per piece of work that it does.

That function sets the work up and returns a job to time. A job that leaves part of its
running time out, such as scoring a test set, returns the seconds that count.
"""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from digitbook import MNIST_FOLDER, read_idx, write_idx

Job = Callable[[], object]

MLP_SIZES = 784, 300, 100, 10
WIDE_STEPS = 40
GOAL, MAX_EPOCHS = 0.99, 14


class Work(NamedTuple):
    title: str
    targets: dict[str, float | None]  # peer -> its time over ours, at least
    repeats: int = 9


WORK = {
    "mlp_epoch": Work(
        "MLP epoch", {"pytorch": 2, "scikit_learn": 2, "jax": 1, "products_alone": None}
    ),
    "rbm_epoch": Work(
        "RBM 784×400 epoch, PCD",
        {"pytorch": 2, "scikit_learn": 2, "products_alone": None},
    ),
    "small_cnn_epoch": Work("Small CNN epoch", {"pytorch": 2}, 5),
    "wide_cnn_steps": Work(f"Wide CNN, {WIDE_STEPS} steps", {"pytorch": 1, "jax": 2}),
    "mlp_predict": Work("MLP, predict 10,000", {"pytorch": 1}),
    "small_cnn_predict": Work("Small CNN, predict 10,000", {"pytorch": 1}),
    "wide_cnn_predict": Work("Wide CNN, predict 10,000", {"pytorch": 1}),
    "time_to_goal": Work("Time to 99.0% (different networks)", {"pytorch": 20}, 3),
    "read_raw": Work("Read IDX, 47 MB", {"idx2numpy": 1}),
    "read_gzip": Work("Read IDX, gzipped", {"idx2numpy": 1}),
    "tile": Work("Tile 10,000 images", {"loop": 5}),
}
SCRATCH = TemporaryDirectory()


def idx_file(gzipped: bool) -> Path:
    """MNIST's training images, as shipped or unpacked."""
    shipped = MNIST_FOLDER / "train-images-idx3-ubyte.gz"
    if gzipped:
        return shipped
    unpacked = Path(SCRATCH.name, shipped.stem)
    write_idx(unpacked, read_idx(shipped))
    return unpacked
