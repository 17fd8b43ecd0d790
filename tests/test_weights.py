from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import digitbook as db

VERSION_1 = Path(__file__).with_name("weights-version-1.npz")  # never regenerate this


def every_kind(seed=0, padding=1, activation=db.ReLU, n_out=2):
    rng = np.random.default_rng(seed)
    net = db.Sequential(
        db.Conv2D(1, 2, 3, padding=padding, rng=rng), db.MaxPool2D(), activation(),
        db.Flatten(), db.Dropout(0.5), db.Dense(8, n_out, rng=rng), db.Sigmoid(),
    )  # fmt: skip
    return [net, db.RBM(2, 3, rng=rng)]


def values(models):
    return np.concatenate([p.ravel() for model in models for p in model.params])


def test_a_version_1_file_opens_whole():
    models = every_kind()
    db.load_weights(VERSION_1, models)
    np.testing.assert_array_equal(values(models), np.arange(49) / 8 - 3)


def test_round_trip_under_the_exact_name(tmp_path, rng):
    saved, loaded = db.small_cnn(rng=rng), db.small_cnn(rng=rng)
    held_by_an_optimiser = loaded.params
    db.save_weights(tmp_path / "mön réseau", saved)
    db.load_weights(tmp_path / "mön réseau", loaded)
    assert all(map(np.array_equal, saved.params, held_by_an_optimiser))
    assert [file.name for file in tmp_path.iterdir()] == ["mön réseau"]


@pytest.mark.parametrize(
    ("models", "cause"),
    [
        (every_kind(n_out=3), r"has Dense\(8×2, 2\), the model has Dense\(8×3, 3\)"),
        (every_kind(activation=db.Sigmoid), "has ReLU.*has Sigmoid"),
        (every_kind(padding=0), "padding 1.*padding 0"),
        (every_kind()[:1], "has RBM.*has nothing"),
    ],
)
def test_another_architecture_is_refused_and_left_unchanged(models, cause):
    before = values(models)
    with pytest.raises(ValueError, match=cause):
        db.load_weights(VERSION_1, models)
    np.testing.assert_array_equal(values(models), before)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 3}, "format 3.*upgrade"),
        ({"param_6": np.zeros(1, np.float32)}, "do not fit"),
        ({"param_6": np.zeros(3)}, "float64"),
        ({"param_6": np.array([print] * 3)}, "damaged.*pickle"),
        ({"other": 1}, "has no 'param_7'"),
    ],
)
def test_unusable_files_are_named(tmp_path, change, cause):
    with np.load(VERSION_1) as arrays:
        np.savez(tmp_path / "w.npz", **{**arrays, **change})
    models = every_kind()
    with pytest.raises(ValueError, match=cause):
        db.load_weights(tmp_path / "w.npz", models)
    np.testing.assert_array_equal(values(models), values(every_kind()))


@given(st.integers(0, VERSION_1.stat().st_size - 1), st.integers(0, 255))
def test_damage_is_harmless_or_refused(tmp_path_factory, where, flip):
    content = bytearray(VERSION_1.read_bytes())
    content[where] ^= flip
    path = tmp_path_factory.getbasetemp() / "damaged.npz"
    path.write_bytes(content if flip else content[:where])
    models, expected = every_kind(), np.arange(49) / 8 - 3
    try:
        db.load_weights(path, models)
    except ValueError as error:
        assert "damaged" in str(error)
        expected = values(every_kind())
    np.testing.assert_array_equal(values(models), expected)


def test_a_diverged_model_does_not_replace_a_good_file(tmp_path):
    models = every_kind()
    db.save_weights(tmp_path / "w.npz", models)
    models[1].params[0][0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        db.save_weights(tmp_path / "w.npz", models)
    db.load_weights(tmp_path / "w.npz", models)
    np.testing.assert_array_equal(values(models), values(every_kind()))


def test_two_layers_are_not_loaded_into_one(tmp_path, rng):
    a, b = db.Dense(2, 2, rng=rng), db.Dense(2, 2, rng=rng)
    db.save_weights(tmp_path / "w.npz", db.Sequential(a, b))
    with pytest.raises(ValueError, match="one layer twice"):
        db.load_weights(tmp_path / "w.npz", db.Sequential(a, a))
    db.save_weights(tmp_path / "w.npz", db.Sequential(a, a))
    db.load_weights(tmp_path / "w.npz", db.Sequential(b, b))
    np.testing.assert_array_equal(values([b]), values([a]))
