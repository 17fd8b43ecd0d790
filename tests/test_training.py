import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitbook as db


def fit(data, seed=0, lr=0.1, **options):
    rng = np.random.default_rng(seed)
    net = db.mlp([784, 16, 10], rng=rng, dropout=0.1)
    optimizer = db.SGD(net.params, lr, momentum=0.9)
    return net, db.train(
        db.classification(net), optimizer, data, batch_size=64, rng=rng, **options
    )


@given(st.integers(1, 40), st.integers(1, 50))
def test_every_example_is_used_once_per_epoch(n, batch_size):
    seen = []

    def objective(batch, rng):
        assert (batch[0] == -batch[1]).all()
        seen.extend(batch[0])
        return 0.0, [np.zeros(1)]

    db.train(
        objective, db.SGD([np.zeros(1)], 1), (np.arange(n), -np.arange(n)),
        epochs=2, batch_size=batch_size, rng=np.random.default_rng(0),
    )  # fmt: skip
    assert sorted(seen[:n]) == sorted(seen[n:]) == list(range(n))
    assert n < 10 or seen[:n] != seen[n:]


def test_learns_and_the_seed_decides_the_result(mnist):
    (a, history), (b, _), (c, _) = (fit(mnist.train, s, steps=200) for s in (1, 1, 2))
    assert all(map(np.array_equal, a.params, b.params))
    assert not np.array_equal(a.params[0], c.params[0])
    assert len(history.metric) == 200
    assert db.accuracy(a, mnist.validation) > 0.8


def test_history(mnist):
    data = [array[:130] for array in mnist.train]
    _, history = fit(data, steps=7, monitor=iter(range(9)).__next__)
    assert history.monitored == {0: 0, 3: 1, 6: 2, 7: 3}
    metric = history.metric
    assert history.epoch_means == [np.mean(metric[:3]), np.mean(metric[3:6]), metric[6]]


def test_skipping_dx_changes_no_gradient_and_not_the_network(mnist, rng):
    net, batch = db.small_cnn(rng=rng), [array[:3] for array in mnist.train]
    _, grads = db.classification(net)(batch, rng)
    logits, backward = net(batch[0])
    dx, expected = backward(db.softmax_cross_entropy(logits, batch[1])[1])
    assert dx.shape == batch[0].shape
    assert all(map(np.array_equal, grads, expected))


def test_an_interrupt_in_mid_update_leaves_a_usable_model(mnist, rng):
    net = db.mlp([784, 16, 10], rng=rng)

    class Interrupting(np.ndarray):
        def __array_ufunc__(self, *_, **__):
            raise KeyboardInterrupt

    def objective(batch, rng):
        loss, grads = db.classification(net)(batch, rng)
        if optimizer.steps == 150:
            grads[2] = grads[2].view(Interrupting)
        return loss, grads

    optimizer = db.Adam(net.params, 0.01)
    with pytest.raises(KeyboardInterrupt):
        db.train(objective, optimizer, mnist.train, epochs=1, batch_size=64, rng=rng)
    assert db.accuracy(net, mnist.validation) > 0.8


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_divergence_is_named(mnist):
    with pytest.raises(FloatingPointError, match=r"non-finite.*learning rate"):
        fit(mnist.train, lr=1e30, steps=50)


def test_nan_pixels_are_named_and_spare_the_weights(rng):
    net, data = db.mlp([2, 2], rng=rng), (np.float32([[np.nan, 0]]), np.array([0]))
    objective, optimizer = db.classification(net), db.SGD(net.params, 1)
    with pytest.raises(FloatingPointError, match="data contains NaN"):
        db.train(objective, optimizer, data, steps=1, batch_size=1, rng=rng)
    assert np.isfinite(net.params[0]).all()
    with pytest.raises(FloatingPointError, match="NaN"):
        db.accuracy(net, data)


X, T = np.zeros((4, 784), np.float32), np.zeros(4, int)


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ((X, T[:3]), {"epochs": 1}, r"different numbers of examples: \[4, 3\]"),
        (X, {"epochs": 1}, "tuple of arrays"),
        ((X,), {"epochs": 1}, r"\(images, labels\)"),
        ((X[:0], T[:0]), {"epochs": 1}, "no examples"),
        ((X, T), {}, "either epochs or steps"),
        ((X, T), {"epochs": 1, "steps": 1}, "either epochs or steps"),
        ((X, T), {"epochs": 0.5}, "whole number"),
        ((X, T), {"epochs": 9, "lr": db.cosine_decay(1, 3)}, "schedule ended"),
    ],
)
def test_mistakes_are_named(data, options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        fit(data, **options)


def test_accuracy_refuses_labels_that_would_broadcast(rng):
    with pytest.raises(ValueError, match=r"shape \(N,\)"):
        db.accuracy(db.mlp([784, 10], rng=rng), (X, T[:, None]))


def test_predict_runs_nested_and_customised_networks(rng):
    class Doubled(db.Sequential):
        def __call__(self, x, rng=None):
            return super().__call__(2 * x, rng)

    inner = db.Sequential(Doubled(db.Dense(4, 5, rng=rng)), db.ReLU(), db.Dropout(0.5))
    net, x = db.Sequential(inner, db.Dense(5, 3, rng=rng)), rng.normal(size=(6, 4))
    np.testing.assert_allclose(db.predict(net, x), db.softmax(net(x)[0]))


def test_predictions_do_not_depend_on_the_batch_size(mnist, rng):
    net, images = db.wide_cnn(rng=rng, start=db.he_normal), mnist.test.images[:21]
    p = db.predict(net, images)
    np.testing.assert_allclose(p.sum(axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(db.predict(net, images, batch_size=4), p, atol=1e-5)


def test_importing_loads_neither_matplotlib_nor_jupyter():
    code = "import sys, digitbook; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "digitbook" in loaded
    assert not {"matplotlib", "IPython", "ipywidgets", "scipy"} & set(loaded)
