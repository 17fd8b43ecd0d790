import inspect
import json
import runpy

import pytest

from benchmarks.reproduction import recipes
from benchmarks.reproduction.__main__ import RESULTS, main
from benchmarks.reproduction.fingerprint import fingerprint
from benchmarks.reproduction.rows import ROWS, Row
from digitbook import fine_tune, mlp


def tiny(train, held_out, rng):
    """One epoch on 500 images."""
    net = mlp([784, 10], rng=rng)
    fine_tune(net, [array[:500] for array in train], rng=rng, epochs=1, lr=0.3)
    return recipes.percent_wrong(net, held_out)


def interrupted(train, held_out, rng):
    raise KeyboardInterrupt


def test_finished_rows_survive_an_interruption(tmp_path, monkeypatch):
    rows = {"easy": Row(tiny, 60), "hard": Row(tiny, 1), "cut": Row(interrupted, 1)}
    for name, row in rows.items():
        monkeypatch.setitem(ROWS, name, row)
    with pytest.raises(KeyboardInterrupt):
        main([*rows, "--out", str(tmp_path / "results.json")])
    easy, hard = json.loads((tmp_path / "results.json").read_bytes()).values()
    assert (easy["met"], hard["met"]) == (True, False)
    assert easy["values"] == hard["values"]
    assert len(set(easy["values"])) == len(easy["seeds"]) == 3
    assert easy["interval"][0] < easy["mean"] < easy["interval"][1]
    assert easy["recipe"] == tiny.__doc__


def test_trying_a_recipe_uses_no_test_image_and_records_nothing(tmp_path, monkeypatch):
    def count(train, held_out, rng):
        assert (len(train.labels), len(held_out.labels)) == (55_000, 5_000)
        return recipes.Score(1, 1)

    monkeypatch.setitem(ROWS, "count", Row(count, 1))
    main(["count", "--validation", "--out", str(tmp_path / "results.json")])
    assert not list(tmp_path.iterdir())


def test_the_committed_results_are_those_of_the_present_recipes():
    results = json.loads(RESULTS.read_bytes())
    assert set(results) == set(ROWS)
    for name, row in ROWS.items():
        assert results[name]["recipe"] == " ".join(row.recipe.__doc__.split())
        assert results[name]["target"] == row.target
        assert results[name]["fingerprint"] == fingerprint(row.recipe), (
            f"the recipe has changed: python run.py reproduce {name}"
        )


@pytest.mark.parametrize(
    ("name", "old", "new", "counts"),
    [
        ("linear", "epochs=30, lr=0.1,", "epochs=1, lr=99,", True),
        ("small_cnn", "steps, batch_size=64", "steps, batch_size=8", True),
        ("linear", "[784, 10], rng=rng)", "[784,  10], rng=rng)  # one layer", False),
    ],
)
def test_a_change_to_a_recipe_or_its_helper_shows(tmp_path, name, old, new, counts):
    source = inspect.getsource(recipes)
    assert old in source
    (tmp_path / "changed.py").write_text(source.replace(old, new), "utf-8")
    changed = runpy.run_path(str(tmp_path / "changed.py"))[name]
    assert (fingerprint(changed) != fingerprint(getattr(recipes, name))) == counts


def test_a_change_to_a_default_that_a_recipe_relies_on_shows(monkeypatch):
    before = fingerprint(recipes.linear)
    monkeypatch.setitem(fine_tune.__kwdefaults__, "momentum", 0)
    assert fingerprint(recipes.linear) != before
