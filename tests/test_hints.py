"""The general diagnoses. tests/assignments tries them on whole answers."""

import pickle
import sys

import numpy as np
import pytest

import digitbook
from digitbook import hints
from digitbook.hints import Mistake, Suspect

RIGHT = np.array([[1.25, -2.5, 3.75], [0.5, 7.125, -6.0]])


def mistake_in(answer, expected=RIGHT, *suspects, **options):
    with pytest.raises(Mistake) as caught:
        hints.compare("gradient", answer, expected, *suspects, **options)
    return caught.value


@pytest.mark.parametrize(
    ("answer", "kind"),
    [
        (None, "returned None"),
        ("text", "wrong type"),
        ((1.0, RIGHT), "wrong type"),
        (RIGHT.T, "transposed"),
        (RIGHT[0], "wrong shape"),
        (RIGHT[np.newaxis], "wrong shape"),
        (RIGHT[:, :2], "wrong shape"),
        (RIGHT * np.inf, "overflow or NaN"),
        (RIGHT * np.nan, "overflow or NaN"),
        (-RIGHT, "wrong sign"),
        (RIGHT * 9, "out by a constant factor"),
        (RIGHT + 0.1, "wrong values"),
        (RIGHT * 0, "wrong values"),
    ],
)
def test_the_mistake_is_named_without_quoting_the_answer(answer, kind):
    mistake = mistake_in(answer)
    assert mistake.kind == kind
    assert not any(secret in str(mistake) for secret in ("1.25", "7.125", "(2, 3)"))


def test_a_named_factor_is_explained():
    factors = {"the batch size": 32}
    advice = "Your gradient is 32 times too large, which is the batch size."
    assert mistake_in(32 * RIGHT, factors=factors).advice == advice
    assert "32 times too small" in mistake_in(RIGHT / 32, factors=factors).advice


def test_a_guess_at_one_number_learns_nothing_from_the_ratio():
    assert mistake_in(1.0, 7.125).kind == "wrong values"


def test_a_suspect_comes_before_a_general_diagnosis():
    suspect = Suspect(-RIGHT, "uphill", "Go down.")
    assert str(mistake_in(-RIGHT, RIGHT, suspect)) == "uphill: Go down."


def test_of_two_suspects_that_fit_the_nearer_is_named():
    near, exact = Suspect(1.001 * -RIGHT, "near", ""), Suspect(-RIGHT, "exact", "")
    assert mistake_in(-RIGHT, RIGHT, near, exact).kind == "exact"


def test_the_notebook_is_shown_both_answers():
    assert "7.125" in mistake_in(RIGHT + 1).__notes__[0]


def test_tolerance_follows_the_size_of_the_answer():
    hints.compare("y", (RIGHT / 3).astype(np.float32), RIGHT / 3)
    assert mistake_in(0 * RIGHT, 1e-6 * RIGHT).kind == "wrong values"
    assert mistake_in([0.1, 1e6], [0, 1e6]).kind == "wrong values"


def test_a_mistake_survives_pickling():
    mistake = pickle.loads(pickle.dumps(Mistake("kind", "advice")))
    assert (mistake.kind, mistake.advice) == ("kind", "advice")


def test_a_changed_input_is_reported_and_the_original_survives():
    def spoil(arrays):
        arrays[0] += 1
        return 0

    x = np.zeros(3)
    with pytest.raises(Mistake, match="changed its input"):
        hints.watched(spoil)([x])
    assert not x.any()


def test_an_error_is_chained_but_its_message_is_not_in_the_advice():
    with pytest.raises(Mistake, match="raised ValueError") as caught:
        hints.watched(float)("secret")
    assert "secret" not in str(caught.value)
    assert "secret" in str(caught.value.__cause__)


def test_a_ban_covers_indirect_calls_and_then_ends():
    before = sys.getprofile()
    with pytest.raises(Mistake, match="borrowed the answer"):
        hints.watched(lambda z: digitbook.softmax(z), without=["digitbook"])(RIGHT)
    assert sys.getprofile() is before
    hints.watched(digitbook.softmax, without=["digit", "digitbook.hints.answers"])(
        RIGHT
    )


@pytest.mark.parametrize("name", ["loss", "gone.layers", "cli.main", "softmax", "left"])
def test_a_ban_on_a_missing_module_is_refused(name, tmp_path, monkeypatch):
    (tmp_path / "left/__pycache__").mkdir(parents=True)  # as git leaves after a move
    monkeypatch.setattr(digitbook, "__path__", [*digitbook.__path__, str(tmp_path)])
    with pytest.raises(ValueError, match=f"bans digitbook.{name}, but there is no"):
        hints.watched(abs, without=["not_installed", f"digitbook.{name}"])


def test_one_name_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list of modules"):
        hints.watched(abs, without="scipy")


def test_only_a_value_error_counts_as_refusing():
    assert hints.refuses(int, "x")
    assert not hints.refuses(int, "1")
    assert not hints.refuses(int, None)


def test_checking_a_layer_leaves_it_as_it_was(rng):
    layer = digitbook.Dense(3, 3, rng=rng)
    before = layer.params[0].copy()
    hints.check_layer(layer, RIGHT, RIGHT[::-1])
    np.testing.assert_array_equal(layer.params[0], before, strict=True)
