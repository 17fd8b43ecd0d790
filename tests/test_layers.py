import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitbook as db

small = st.integers(1, 6)
fourier = partial(db.Conv2D, fourier=True)
LAYERS = {
    "dense": lambda rng: (db.Dense(5, 3, rng=rng), (4, 5)),
    "relu": lambda rng: (db.ReLU(), (4, 5)),
    "sigmoid": lambda rng: (db.Sigmoid(), (4, 5)),
    "dropout": lambda rng: (db.Dropout(0.3), (4, 5)),
    "flatten": lambda rng: (db.Flatten(), (2, 3, 4, 2)),
    "conv": lambda rng: (db.Conv2D(2, 3, 3, rng=rng), (2, 5, 6, 2)),
    "fourier": lambda rng: (fourier(32, 32, 5, rng=rng), (16, 10, 11, 32)),
    "fourier twice": lambda rng: (
        db.Sequential(*(fourier(8, 8, 5, padding=2, rng=rng) for _ in range(2))),
        (17, 11, 10, 8),
    ),
    "pool": lambda rng: (db.MaxPool2D(), (2, 5, 6, 2)),
    "one layer twice": lambda rng: (
        db.Sequential(dense := db.Dense(3, 3, rng=rng), db.Sigmoid(), dense),
        (4, 3),
    ),
    "mlp": lambda rng: (db.mlp([12, 7, 3], rng=rng, dropout=0.2), (4, 2, 3, 2)),
    "small": lambda rng: (db.small_cnn((16, 17, 3), 4, rng=rng), (2, 16, 17, 3)),
    "wide": lambda rng: (db.wide_cnn((5, 4, 2), 3, rng=rng), (2, 5, 4, 2)),
}


@pytest.fixture(params=LAYERS)
def layer_and_x(request, rng):
    layer, shape = LAYERS[request.param](rng)
    return layer, rng.standard_normal(shape, np.float32)


def test_gradients(layer_and_x, rng):
    assert max(db.check_gradients(*layer_and_x, rng=rng, samples=15).values()) < 1e-6


def test_keeps_float32_and_leaves_its_inputs_alone(layer_and_x, rng):
    layer, x = layer_and_x
    x.flags.writeable = False
    y, backward = layer(x, rng)
    dy = np.ones_like(y)
    dy.flags.writeable = False
    dx, grads = backward(dy)
    assert {array.dtype for array in [y, dx, *grads]} == {np.dtype(np.float32)}


@pytest.mark.parametrize(
    "lay_out",
    [
        np.asfortranarray,
        lambda a: np.moveaxis(np.moveaxis(a, 0, -1).copy(), -1, 0),
        lambda a: a.repeat(2, axis=-1)[..., ::2],
        lambda a: a[::-1].copy()[::-1],
    ],
    ids=["column-major", "batch last", "with gaps", "backwards"],
)
def test_the_layout_in_memory_changes_nothing(layer_and_x, lay_out):
    layer, x = layer_and_x
    results = []
    for arrange in np.ascontiguousarray, lay_out:
        y, backward = layer(arrange(x.astype(float)), np.random.default_rng(0))
        dx, grads = backward(arrange(np.cos(y)))
        results.append([y, dx, *grads])
    for usual, other in zip(*results, strict=True):
        np.testing.assert_allclose(other, usual, atol=1e-9, strict=True)


def test_a_later_call_does_not_disturb_a_gradient(layer_and_x, rng):
    layer, x = layer_and_x
    y, backward = layer(x, rng)
    dx, grads = backward(y)
    before = [array.copy() for array in (dx, *grads)]
    layer(-x, rng)
    dx, grads = backward(y)
    for now, then in zip([dx, *grads], before, strict=True):
        np.testing.assert_array_equal(now, then)


def test_a_call_leaves_nothing_on_the_layer(layer_and_x, rng):
    layer, x = layer_and_x
    before = pickle.dumps(layer)
    y, backward = layer(x, rng)
    backward(y)
    assert pickle.dumps(layer) == before


def test_lists_serve_as_arrays(layer_and_x):
    layer, x = layer_and_x
    y, backward = layer(x.astype(float))
    from_lists, backward_from_lists = layer(x.tolist())
    np.testing.assert_allclose(from_lists, y, atol=1e-12)
    dx, _ = backward_from_lists(y.tolist())
    np.testing.assert_allclose(dx, backward(y)[0], atol=1e-9)


def test_a_gradient_of_the_wrong_shape_is_refused(layer_and_x):
    layer, x = layer_and_x
    y, backward = layer(x)
    with pytest.raises(ValueError, match="dy has shape"):
        backward(y[:1])


@given(small, small, small, st.sampled_from([db.ReLU, db.Sigmoid]))
def test_dense_gradients_at_any_shape(N, n_in, n_out, activation):
    rng = np.random.default_rng(0)
    net = db.Sequential(db.Dense(n_in, n_out, rng=rng), activation())
    errors = db.check_gradients(net, rng.normal(size=(N, n_in)), rng=rng)
    assert max(errors.values()) < 1e-6


def test_dropout_drops_its_rate_and_only_in_training(rng):
    x = np.ones((200, 200))
    y, _ = db.Dropout(0.2)(x, rng)
    assert np.mean(y == 0) == pytest.approx(0.2, abs=0.01)
    assert y.mean() == pytest.approx(1, abs=0.02)
    np.testing.assert_array_equal(db.Dropout(0.2)(x)[0], x)


def test_sigmoid_does_not_overflow():
    assert db.sigmoid(np.float32([-1000, 0, 1000])).tolist() == [0, 0.5, 1]


class Scale:
    """A student's layer, which keeps a second name for its parameter."""

    def __init__(self, slip=1.0):
        self.s = np.full(3, 2, np.float32)
        self.params, self.slip = [self.s], slip

    def __call__(self, x, rng=None):
        return x * self.s, lambda dy: (dy * self.s, [self.slip * (dy * x).sum(0)])


def test_a_students_layer_drops_in(rng):
    net = db.Sequential(Scale(), db.Dense(3, 2, rng=rng))
    x = rng.normal(size=(4, 3))
    assert len(db.check_gradients(net, x, rng=rng)) == 4
    _, grads = db.classification(net)((x, [0, 1, 1, 0]), rng)
    assert [g.shape for g in grads] == [p.shape for p in net.params]
    assert net.params[0].dtype == np.float32


@pytest.mark.parametrize("slip", [1.001, 0, np.nan])
def test_the_check_catches_a_wrong_gradient(rng, slip):
    with pytest.raises(AssertionError, match=r"params\[0\]"):
        db.check_gradients(Scale(slip), rng.normal(size=(4, 3)), rng=rng)


@pytest.mark.parametrize("make", [db.small_cnn, db.wide_cnn])
def test_the_check_says_when_kinks_and_ties_spoil_it(make, mnist, rng):
    with pytest.raises(AssertionError, match=r"kink.*tie.*random inputs"):
        db.check_gradients(make(rng=rng), mnist.train.images[:2], rng=rng, samples=20)


@pytest.mark.parametrize("scale", [1e-4, 1, 100])
def test_the_check_blames_no_kink_for_a_wrong_formula(rng, scale):
    net = db.Sequential(Scale(1.1), db.ReLU(), db.Dense(3, 2, rng=rng), db.Sigmoid())
    with pytest.raises(AssertionError, match=r"params\[0\]") as caught:
        db.check_gradients(net, scale * rng.normal(size=(4, 3)), rng=rng)
    assert "kink" not in str(caught.value)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda x: x, "must return `y, backward`"),
        (lambda x: (abs, x), "in that order"),
        (lambda x: (x, lambda dy: dy), "must return `dx, grads`"),
        (lambda x: (x, lambda dy: (None, [dy[0]])), "gave None for dx"),
        (lambda x: (x, lambda dy: (dy[:1], [dy[0]])), r"\(1, 3\) for dx"),
        (lambda x: (x, lambda dy: (dy, [])), r"grads.*\[\(3,\)\]"),
        (lambda x: (x, lambda dy: (dy, dy[0])), "for grads"),
    ],
)
def test_a_layer_that_breaks_the_protocol_is_named(rng, call, cause):
    class Careless(Scale):
        def __call__(self, x, rng=None):
            return call(x)

    net = db.Sequential(db.Dense(3, 3, rng=rng), Careless(), db.Dense(3, 2, rng=rng))
    with pytest.raises((TypeError, ValueError), match=f"Careless.*{cause}"):
        db.classification(net)((np.ones((2, 3)), [0, 1]), rng)
    with pytest.raises((TypeError, ValueError), match=f"Careless.*{cause}"):
        db.check_gradients(Careless(), np.ones((2, 3)), rng=rng)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda rng: db.Dense(4, 2, rng=rng)(np.ones((3, 5))), r"\(N, 4\).*\(3, 5\)"),
        (lambda rng: db.Dense(4, 2, rng=rng)(np.ones(4)), r"\(N, 4\)"),
        (lambda rng: db.small_cnn(rng=rng)(np.ones((2, 1, 28, 28))), "N, H, W, 1"),
        (lambda rng: db.small_cnn(rng=rng)(np.ones((2, 28, 28))), "N, H, W, 1"),
        (lambda rng: db.small_cnn((8, 8, 1), rng=rng), "too small"),
        (lambda rng: db.MaxPool2D(3)(np.ones((1, 2, 2, 1))), "does not fit"),
        (lambda rng: db.Conv2D(1, 1, 3, stride=0, rng=rng), "stride"),
        (lambda rng: db.Dropout(1), "share to drop"),
        (lambda rng: db.Sequential(db.ReLU), "not a layer"),
        (lambda rng: db.mlp([4, 3, 2], rng=rng, activation=db.ReLU()), "no brackets"),
        (lambda rng: db.mlp([4, 3, 2], rng=rng, activation=db.sigmoid), "a class"),
        (lambda rng: db.mlp([4, 3, 2], rng=rng, activation="relu"), "a class"),
        (lambda rng: db.mlp([4, 2], rng=0), "default_rng"),
        (lambda rng: db.small_cnn(rng=np.random), "default_rng"),
        (lambda rng: db.Dropout(0.5)(np.ones(3), True), "default_rng"),
    ],
)
def test_mistakes_are_named(rng, mistake, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        mistake(rng)


def test_parameter_counts(rng):
    assert db.count_parameters(db.wide_cnn(rng=rng)) == 3_529_354
    assert db.count_parameters(db.small_cnn(rng=rng)) == 80_202
    assert db.count_parameters(db.mlp([784, 300, 100, 10], rng=rng)) == 266_610


def test_starts_have_their_stated_spread(rng):
    shape = (5, 5, 32, 64)
    assert db.he_normal(shape, rng).var() == pytest.approx(2 / 800, rel=0.03)
    assert db.glorot_uniform(shape, rng).var() == pytest.approx(2 / 2400, rel=0.03)
    assert 0.199 < np.abs(db.truncated_normal(shape, rng)).max() <= np.float32(0.2)
