import subprocess
import sys
from functools import partial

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


@pytest.mark.parametrize("make", [db.small_cnn, partial(db.mlp, [784, 9, 10])])
@pytest.mark.parametrize("digits", [False, True])
def test_skipping_dx_changes_no_gradient_and_not_the_network(mnist, rng, make, digits):
    net, (images, labels) = make(rng=rng), (array[:3] for array in mnist.train)
    images = images if digits else rng.random(images.shape, np.float32)
    _, grads = db.classification(net)((images, labels), rng)
    logits, backward = net(images)
    dx, expected = backward(db.softmax_cross_entropy(logits, labels)[1])
    assert dx.shape == images.shape
    assert dx.any()
    # The first layer's ties are left to rounding, and only digits have any.
    assert max(map(db.relative_error, grads, expected)) <= (1e-6 if digits else 0)


@pytest.mark.parametrize(
    ("parent", "sizes", "shape"),
    [(db.Dense, (4, 2), (6, 4)), (db.Conv2D, (1, 2, 2), (6, 2, 2, 1))],
)
def test_a_subclass_as_first_layer_is_itself_trained(rng, parent, sizes, shape):
    class Doubled(parent):
        calls = 0

        def __call__(self, x, rng=None):
            self.calls += 1
            y, backward = super().__call__(2 * x, rng)
            return y, lambda dy: (2 * backward(dy)[0], backward(dy)[1])

    layer, data = Doubled(*sizes, rng=rng), (rng.random(shape), np.arange(6) % 2)
    net = db.Sequential(db.Sequential(layer), db.Flatten())
    _, grads = db.classification(net)(data, rng)
    assert layer.calls == 1
    logits, backward = net(data[0])
    _, expected = backward(db.softmax_cross_entropy(logits, data[1])[1])
    assert all(map(np.array_equal, grads, expected))


def test_a_layer_used_twice_takes_one_step_on_its_summed_gradient(rng):
    dense = db.as_float64(db.Dense(3, 3, rng=rng))
    net, before = db.Sequential(dense, db.Sigmoid(), dense), dense.params[0].copy()
    data = rng.normal(size=(5, 3)), np.arange(5) % 3

    def loss(W):
        z = db.sigmoid(data[0] @ W) @ W
        return db.softmax_cross_entropy(z, data[1])[0]

    assert db.count_parameters(net) == 12
    adam = db.Adam(net.params, 0.1, eps=1e-12)
    db.train(db.classification(net), adam, data, steps=1, batch_size=5, rng=rng)
    step = -0.1 * np.sign(db.numerical_gradient(loss, before))
    np.testing.assert_allclose(dense.params[0] - before, step, atol=1e-6)


class OwnOptimizer:
    def __init__(self, params, lr):
        self.params, self.lr = params, lr

    def step(self, grads):
        for p, g in zip(self.params, grads):
            p -= self.lr * g


@pytest.mark.parametrize("kind", [db.SGD, db.Adam, OwnOptimizer])
@pytest.mark.parametrize(
    ("make", "objective_of"),
    [
        (partial(db.mlp, [784, 10]), db.classification),
        (partial(db.Dense, 784, 10), db.classification),
        (partial(db.RBM, 784, 10), db.contrastive_divergence),
    ],
)
def test_an_optimiser_left_from_another_model_is_refused(rng, kind, make, objective_of):
    old, new = make(rng=rng), make(rng=rng)
    before, objective = old.params[1].copy(), objective_of(new)
    with pytest.raises(ValueError, match="make a new optimiser"):
        db.train(
            lambda *given: objective(*given), kind(old.params, 1), (X, T),
            steps=1, batch_size=4, rng=rng,
        )  # fmt: skip
    np.testing.assert_array_equal(old.params[1], before)


def test_a_loop_of_ones_own_is_guarded_too_unless_it_insists(rng):
    old, new = (db.mlp([784, 10], rng=rng) for _ in range(2))
    y, backward = new(X)
    _, grads = backward(y + 1)
    with pytest.raises(ValueError, match="make a new optimiser"):
        db.SGD(old.params, 1).step(grads)
    db.SGD(old.params, 1).step(list(grads))
    assert (old.params[1] == -4).all()


@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32])
def test_unscaled_pixels_are_refused(mnist, rng, dtype):
    net, labels = db.mlp([784, 10], rng=rng), mnist.test.labels[:9]
    pixels = (255 * mnist.test.images[:9, ..., 0]).astype(dtype)
    for use in (
        lambda: db.classification(net)((pixels, labels), rng),
        lambda: db.predict(net, pixels),
        lambda: db.accuracy(net, (pixels, labels)),
    ):
        with pytest.raises(ValueError, match=r"images / np.float32\(255\)"):
            use()


def test_pixels_scaled_twice_are_refused(mnist, rng):
    batch = mnist.test.images[:9] / 255, mnist.test.labels[:9]
    net, rbm = db.mlp([784, 10], rng=rng), db.RBM(784, 2, rng=rng)
    for objective in db.classification(net), db.contrastive_divergence(rbm):
        with pytest.raises(ValueError, match="scaled twice"):
            objective(batch, rng)


def test_other_inputs_are_not_taken_for_unscaled_pixels(rng):
    net, x = db.mlp([2, 2], rng=rng), np.array([[0, 1], [1, 1]])
    for inputs in x, x.astype(np.uint8), x > 0, x.tolist(), 16 * x, 400 * x - 200:
        expected = db.softmax(np.array(inputs, float) @ net.params[0])
        np.testing.assert_allclose(db.predict(net, inputs), expected, atol=1e-6)
        assert db.accuracy(net, (inputs, expected.argmax(axis=1).tolist())) == 1


def test_arguments_in_the_wrong_role_are_named(mnist, rng):
    net = db.mlp([784, 10], rng=rng)
    fit = partial(db.train, data=(X, T), steps=1, batch_size=4, rng=rng)
    objective, sgd = db.classification(net), db.SGD(net.params, 1)
    for mistake, cause in [
        (lambda: fit(net, sgd), r"classification\(net\)"),
        (lambda: fit(db.classification, sgd), r"classification\(net\)"),
        (lambda: fit(objective, db.SGD), "second argument is an optimiser"),
        (lambda: fit(objective, sgd, rng=0), "default_rng"),
        (lambda: db.accuracy(net, mnist), "mnist.train"),
        (lambda: db.predict(net, mnist.test), "images alone"),
        (lambda: db.classification(db.RBM(2, 2, rng=rng)), "not a layer"),
    ]:
        with pytest.raises((TypeError, ValueError), match=cause):
            mistake()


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
