import numpy as np
import pytest

from digitbook import SGD, Adam, cosine_decay, warmup_linear_decay


def test_l2_shrinks_weights_and_not_biases():
    W, b = np.ones((2, 2)), np.ones(2)
    SGD([W, b], 0.5, l2=0.2).step([0 * W, 0 * b])
    assert (W == 0.9).all()
    assert (b == 1).all()


def test_adam_by_hand():
    p = np.zeros(1)
    optimizer = Adam([p], 0.1, beta1=0.5, beta2=0.75, eps=1)
    optimizer.step([[4.0]])  # m = 2 and v = 4, which are corrected to 4 and 16
    assert p[0] == pytest.approx(-0.1 * 4 / (4 + 1))
    optimizer.step([[-1.0]])  # m = 1/2 and v = 13/4, corrected to 2/3 and 52/7
    assert p[0] == pytest.approx(-0.08 - 0.1 * (2 / 3) / ((52 / 7) ** 0.5 + 1))


def test_momentum_by_hand():
    p = np.zeros(1)
    optimizer = SGD([p], 0.1, momentum=0.5)
    for g, m, total in (4, 4, 4), (-1, 1, 5), (0, 0.5, 5.5):
        optimizer.step([[g]])
        assert (optimizer.m[0][0], p[0]) == pytest.approx((m, -0.1 * total))


@pytest.mark.parametrize("make", [lambda p: SGD(p, 1, 0.9), lambda p: Adam(p, 1)])
def test_a_large_array_is_updated_as_its_rows_would_be(make, rng):
    whole, g = rng.normal(size=(2, 701, 100))
    rows = whole.copy()
    for optimizer, grads in (make([whole]), [g]), (make(list(rows)), list(g)):
        optimizer.step(grads)
        optimizer.step(grads)
    np.testing.assert_array_equal(whole, rows)


def test_one_array_listed_twice_is_refused():
    W = np.ones((2, 2))
    for twin in W, W.T:
        with pytest.raises(ValueError, match="updated twice"):
            Adam([W, np.ones(2), twin], 1)


def test_a_schedule_is_followed_from_step_zero():
    p = np.zeros(1)
    optimizer = SGD([p], lambda step: 10.0**step)
    for _ in range(3):
        optimizer.step([-np.ones(1)])
    assert p == 111


def test_schedule_shapes():
    cosine, ramp = cosine_decay(2, 100), warmup_linear_decay(2, 100)
    assert [cosine(s) for s in (0, 50, 100)] == pytest.approx([2, 1, 0])
    assert [ramp(s) for s in (0, 9, 10, 55, 100)] == pytest.approx([0.2, 2, 2, 1, 0])


@pytest.mark.parametrize("optimizer", [SGD, Adam])
@pytest.mark.parametrize("second", [[], [np.ones(1)]])
def test_mismatched_gradients_change_nothing(optimizer, second):
    params = [np.zeros(2), np.zeros(3)]
    with pytest.raises(ValueError, match="shapes"):
        optimizer(params, 1).step([np.ones(2), *second])
    assert not params[0].any()


@pytest.mark.parametrize("make", [lambda p: SGD(p, 1, 0.9), lambda p: Adam(p, 1)])
def test_an_idle_weights_momentum_never_turns_denormal(make):
    optimizer = make([np.zeros(1, np.float32)])
    for step in range(1200):
        optimizer.step([np.float32([step == 0])])
        assert not 0 < optimizer.m[0][0] < np.finfo(np.float32).tiny


@pytest.mark.parametrize("setting", [{"lr": -1}, {"momentum": 1}, {"l2": -1}])
def test_impossible_settings(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        SGD([np.zeros(1)], **{"lr": 1, **setting})
