import tracemalloc
from itertools import product

import numpy as np
import pytest

import digitbook as db
from digitbook.boltzmann.likelihood import base_biases, log_mean_exp


def random_rbm(n_visible, n_hidden, rng):
    rbm = db.RBM(n_visible, n_hidden, rng=rng)
    for param in rbm.params:
        param[:] = rng.normal(size=param.shape)
    return rbm


def all_states(n_units):
    return np.array(list(product([0.0, 1.0], repeat=n_units)))


def brute_force(rbm):
    """log Z from the energy of every (v, h)."""
    W, a, b = rbm.params
    v, h = all_states(len(a)), all_states(len(b))
    return np.log(np.exp((v @ a)[:, None] + h @ b + v @ W @ h.T).sum())


@pytest.mark.parametrize("sizes", [(6, 3), (3, 6), (4, 4), (1, 1)])
def test_exact_matches_brute_force(sizes, rng):
    rbm = random_rbm(*sizes, rng)
    assert db.log_partition_exact(rbm) == pytest.approx(brute_force(rbm), abs=1e-10)


@pytest.mark.parametrize("sizes", [(13, 300), (300, 13)])
def test_exact_adds_up_its_chunks_in_bounded_memory(sizes, rng):
    rbm = db.as_float64(random_rbm(*sizes, rng))
    tracemalloc.start()
    try:
        log_Z = db.log_partition_exact(rbm)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    all_at_once = 2**13 * 300 * 8  # bytes in just one array of every state's inputs
    assert peak < all_at_once / 4

    W, a, b = rbm.params
    if len(a) > len(b):
        rbm.params = [W.T, b, a]
    expected = np.logaddexp.reduce(-rbm.free_energy(all_states(13)))
    assert log_Z == pytest.approx(expected, abs=1e-8)


def test_exact_survives_a_Z_that_overflows(rng):
    rbm = db.RBM(5, 2, rng=rng)
    rbm.params[0][:] = 1000
    assert db.log_partition_exact(rbm) == pytest.approx(10_000)


@pytest.mark.parametrize("sizes", [(784, 26), (26, 784)])
def test_exact_refuses_more_than_25_units(sizes, rng):
    with pytest.raises(ValueError, match=r"26 units.*limit is 25.*log_partition_ais"):
        db.log_partition_exact(db.RBM(*sizes, rng=rng))


def test_default_ais_is_within_a_tenth_of_a_nat_after_pcd(mnist, rng):
    v = (mnist.train.images > 0.5).reshape(-1, 784).astype(np.float32)
    rbm = db.RBM(784, 16, rng=rng)
    on_share = v.mean(axis=0).clip(0.001, 0.999)
    rbm.params[1][:] = np.log(on_share / (1 - on_share))
    db.train(
        db.contrastive_divergence(rbm, persistent=True),
        db.SGD(rbm.params, db.cosine_decay(0.1, 1650)),
        (v,),
        steps=1650,
        batch_size=100,
        rng=rng,
        progress=False,
    )
    exact = db.log_partition_exact(rbm)
    assert -rbm.free_energy(v).mean() - exact > -170  # independent pixels score -206
    estimate = db.log_partition_ais(rbm, rng=np.random.default_rng(1))
    assert estimate == pytest.approx(exact, abs=0.1)


@pytest.mark.parametrize("temperatures", [1, 2, 20])
@pytest.mark.parametrize("data", [None, np.eye(5)])
def test_ais_is_unbiased_for_Z_however_few_the_temperatures(temperatures, data, rng):
    rbm = random_rbm(5, 3, rng)
    estimate = db.log_partition_ais(
        rbm, rng=rng, runs=50_000, temperatures=temperatures, data=data
    )
    assert estimate == pytest.approx(brute_force(rbm), abs=0.05)


def test_runs_spread_less_with_more_temperatures(rng):
    rbm = random_rbm(8, 5, rng)
    few, many = (db.ais_runs(rbm, rng=rng, temperatures=n) for n in (3, 300))
    assert many.std() < few.std() / 3


def test_ais_averages_the_runs_weights(rng):
    rbm, settings = random_rbm(8, 5, rng), {"runs": 7, "temperatures": 3}
    runs = db.ais_runs(rbm, rng=np.random.default_rng(1), **settings)
    estimate = db.log_partition_ais(rbm, rng=np.random.default_rng(1), **settings)
    assert runs.shape == (7,)
    assert estimate == pytest.approx(np.log(np.exp(runs).mean()))


def test_both_return_floats_and_leave_their_inputs_alone(rng):
    rbm, data = random_rbm(6, 3, rng), np.eye(6)
    before = [param.copy() for param in rbm.params]
    assert type(db.log_partition_exact(rbm)) is float
    for given in (None, data):
        assert (
            type(db.log_partition_ais(rbm, rng=rng, temperatures=5, data=given))
            is float
        )
    for param, old in zip(rbm.params, before):
        np.testing.assert_array_equal(param, old, strict=True)
    np.testing.assert_array_equal(data, np.eye(6))


def test_base_biases_match_the_data_and_stay_finite(rng):
    images = np.array([[0, 1, 1, 0], [0, 1, 0, 1]]).reshape(2, 2, 2, 1)
    a0 = base_biases(db.RBM(4, 2, rng=rng), images)
    np.testing.assert_allclose(db.sigmoid(a0), [0.25, 0.75, 0.5, 0.5], rtol=1e-6)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"runs": 0}, "runs must be"),
        ({"temperatures": 2.5}, "temperatures must be"),
        ({"data": np.zeros((3, 5))}, "4 visible units"),
        ({"data": np.full((3, 4), 255)}, "divide"),
    ],
)
def test_ais_names_a_bad_setting(settings, message, rng):
    with pytest.raises(ValueError, match=message):
        db.log_partition_ais(db.RBM(4, 2, rng=rng), rng=rng, **settings)


def test_log_mean_exp_does_not_overflow():
    assert log_mean_exp(1000 + np.log([1.0, 3.0])) == pytest.approx(1000 + np.log(2))
