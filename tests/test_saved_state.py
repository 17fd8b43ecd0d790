"""What a reader's own layers remember must survive saving and loading."""

from collections import deque
from pathlib import Path

import numpy as np
import pytest

import digitbook as db

VERSION_2 = Path(__file__).with_name("weights-version-2.npz")  # never regenerate this
X = np.float32([[1, 2], [3, 6]])


class Centre:
    """Subtracts a running mean."""

    def __init__(self, start=None):
        self.params, self.mean, self.seen = [], start, 0

    def __call__(self, x, rng=None):
        if rng is not None:
            self.seen += 1
            self.mean = x.mean(0) / 2 + (0 if self.mean is None else self.mean / 2)
        return x - (0 if self.mean is None else self.mean), lambda dy: (dy, [])


class Slotted:
    __slots__ = "mean", "params", "seen"
    __init__, __call__ = Centre.__init__, Centre.__call__


class Wrapper:
    def __init__(self, inner):
        self.parts, self.params, self.f = {"inner": [inner]}, inner.params, np.tanh

    def __call__(self, x, rng=None):
        return self.parts["inner"][0](x, rng)


class Shifted(db.Sequential):
    shift = 0

    def __call__(self, x, rng=None):
        self.shift += rng is not None
        return super().__call__(x + self.shift, rng)


def network(seed, middle):
    rng = np.random.default_rng(seed)
    return db.Sequential(db.Dense(2, 2, rng=rng), middle, db.Dense(2, 2, rng=rng))


@pytest.mark.parametrize(
    "make",
    [
        Centre,
        lambda: Centre(0.0),
        lambda: Centre(np.zeros(2, np.float32)),
        Slotted,
        lambda: Wrapper(db.Sequential(db.Sigmoid(), Centre())),
        lambda: Shifted(db.Sigmoid()),
    ],
)
def test_a_loaded_network_predicts_and_carries_on_as_the_saved(tmp_path, rng, make):
    saved, loaded = network(0, make()), network(0, make())
    saved(X, rng)
    assert not np.allclose(saved(X)[0], loaded(X)[0])
    db.save_weights(tmp_path / "w", saved)
    db.load_weights(tmp_path / "w", loaded)
    for mode in None, rng, None:
        np.testing.assert_array_equal(
            loaded(X, mode)[0], saved(X, mode)[0], strict=True
        )


def test_containers_types_and_second_names_are_kept(tmp_path, rng):
    class Own(db.Dense):
        def __init__(self):
            super().__init__(2, 2, rng=rng)
            self.transposed = self.params[0].T

    saved, loaded = Own(), Own()
    saved.mean = np.ones(2, np.int8)
    saved.notes = {1: (np.float32(2), [True, None, "é"]), "mean": saved.mean}
    db.save_weights(tmp_path / "w", saved)
    db.load_weights(tmp_path / "w", loaded)
    assert repr(loaded.notes) == repr(saved.notes)
    assert loaded.notes["mean"] is loaded.mean
    assert loaded.transposed.base is loaded.params[0]


@pytest.mark.parametrize("state", [deque([1.0]), {3}, [np.ones(2), db.ReLU()]])
def test_state_that_would_be_lost_is_refused(tmp_path, state):
    with pytest.raises(TypeError, match=r"Centre\.mean cannot be saved"):
        db.save_weights(tmp_path / "w", network(0, Centre(state)))
    assert not list(tmp_path.iterdir())


def test_a_diverged_running_mean_is_refused(tmp_path):
    with pytest.raises(ValueError, match="NaN"):
        db.save_weights(tmp_path / "w", Centre(np.full(2, np.nan)))


def test_other_layers_inside_a_wrapper_are_refused(tmp_path):
    db.save_weights(tmp_path / "w", Wrapper(network(0, Centre())))
    other = Wrapper(network(1, db.ReLU()))
    with pytest.raises(ValueError, match=r"different architecture.*Centre"):
        db.load_weights(tmp_path / "w", other)
    np.testing.assert_array_equal(other(X)[0], network(1, db.ReLU())(X)[0])


def test_a_version_2_file_opens_whole():
    net = network(0, centre := Centre())
    db.load_weights(VERSION_2, net)
    assert np.hstack([p.ravel() for p in net.params]).tolist() == list(range(12))
    assert (centre.mean.tolist(), centre.seen) == ([0.5, -1.5], 7)


def test_format_1_opens_and_says_that_it_has_no_state(tmp_path):
    np.savez(tmp_path / "w.npz", format_version=1, architecture=["Centre()"])
    layer = Centre(np.ones(2))
    layer.recent = deque()  # which could not be saved now
    with pytest.warns(UserWarning, match="Centre keeps its present mean"):
        db.load_weights(tmp_path / "w.npz", layer)
