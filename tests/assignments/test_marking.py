"""Run the masters' checks on other answers, right and wrong.

Each assignment has a TOML file here, with a table for each task:

    right   a correct solution, written differently from the master's
    needs   the earlier tasks that a solution may call
    wrong   [text in `right`, its replacement, the kind of Mistake that must follow]

The files in trials/ hold whole answers, which a language model wrote as students might,
without sight of the checks. A wrong one has the `kind` of Mistake that must follow.
"""

import ast
import re
import tomllib
from functools import cache
from itertools import cycle
from pathlib import Path

import nbformat
import pytest

from digitbook.hints import Mistake

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
ANSWERS = {
    path.stem: tomllib.loads(path.read_text("utf-8"))
    for path in sorted(HERE.glob("*.toml"))
}
TASKS = [(name, task) for name in ANSWERS for task in ANSWERS[name]]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@cache
def cells(path):
    notebook = nbformat.read(ROOT / path, as_version=4)
    return {cell.id: cell for cell in notebook.cells}


def master(name):
    return cells(f"instructor/source/{name}/{name}.ipynb")


def student_copy(name):
    return cells(f"book/assignments/{name}.ipynb")


@cache
def after_setup(name):
    variables = {"__name__": "__main__"}
    exec(master(name)["setup"].source, variables)
    return variables


def answered(name, task, answer, with_earlier=False):
    """A notebook's variables, with only this task done, and any that it needs."""
    variables = dict(after_setup(name))
    earlier = list(ANSWERS[name])[: list(ANSWERS[name]).index(task)]
    for needed in earlier if with_earlier else ANSWERS[name][task].get("needs", []):
        exec(master(name)[needed].source, variables)
    exec(answer, variables)
    return variables


def checks(name, task):
    """The visible checks, and those with the hidden tests."""
    source = master(name)[f"{task}_check"].source
    return re.sub(
        r"(?s)### BEGIN HIDDEN TESTS.*### END HIDDEN TESTS", "", source
    ), source


def mistakes():
    return [
        pytest.param(name, task, *case, id=f"{name[:2]}-{task}-{case[-1]}")
        for name, task in TASKS
        for case in ANSWERS[name][task]["wrong"]
    ]


def spoilt(name, task, old, new):
    right = ANSWERS[name][task]["right"]
    assert old in right
    return answered(name, task, right.replace(old, new))


def test_every_master_has_answers_here():
    masters = ROOT.glob("instructor/source/*/*.ipynb")
    assert sorted(path.stem for path in masters) == list(ANSWERS)


@pytest.mark.parametrize("name", ANSWERS)
def test_every_task_is_covered_and_the_points_add_up(name):
    roles = {id: cell.metadata.get("nbgrader", {}) for id, cell in master(name).items()}
    points = {id: role["points"] for id, role in roles.items() if role.get("grade")}
    assert list(points) == [*(f"{task}_check" for task in ANSWERS[name]), "written"]
    total, written = sum(points.values()), points["written"]
    summary = f"{total} points: {total - written} for code and {written} for"
    assert summary in master(name)["title"].source
    for task, answers in ANSWERS[name].items():
        assert answers["wrong"]
        assert (
            f"({points[f'{task}_check']} points)" in master(name)[f"{task}_text"].source
        )


@pytest.mark.parametrize(("name", "task"), TASKS)
def test_another_right_answer_passes(name, task):
    exec(checks(name, task)[1], answered(name, task, ANSWERS[name][task]["right"]))


@pytest.mark.parametrize(("name", "task"), TASKS)
def test_a_blank_answer_fails(name, task):
    variables = answered(name, task, student_copy(name)[task].source)
    with pytest.raises(Mistake, match="not attempted"):
        exec(student_copy(name)[f"{task}_check"].source, variables)


@pytest.mark.parametrize(("name", "task", "old", "new", "kind"), mistakes())
def test_a_wrong_answer_gets_its_hint_without_a_grader(name, task, old, new, kind):
    variables = spoilt(name, task, old, new)
    with pytest.raises(Mistake) as caught:
        exec(checks(name, task)[0], variables)
    assert caught.value.kind == kind


def trials(right):
    return [
        pytest.param(name, answer, id=f"{name[:2]}-{n}-{answer['task']}")
        for name in ANSWERS
        for text in [(HERE / f"trials/{name[:2]}.toml").read_text("utf-8")]
        for n, answer in enumerate(tomllib.loads(text)["answer"])
        if answer["right"] == right
    ]


@pytest.mark.parametrize(("name", "answer"), trials(right=True))
def test_an_unusual_right_answer_passes_and_keeps_its_names(name, answer):
    variables = answered(name, answer["task"], answer["code"], with_earlier=True)
    before = dict(variables)
    exec(checks(name, answer["task"])[1], variables)
    assert all(variables[key] is value for key, value in before.items())


@pytest.mark.parametrize(("name", "answer"), trials(right=False))
def test_a_natural_wrong_answer_is_caught_in_the_notebook(name, answer):
    variables = answered(name, answer["task"], answer["code"], with_earlier=True)
    with pytest.raises(Mistake) as caught:
        exec(checks(name, answer["task"])[0], variables)
    assert caught.value.kind == answer["kind"]


def definition(name, task):
    return ast.parse(master(name)[task].source).body[0]


@pytest.mark.parametrize(
    ("name", "task"),
    [pair for pair in TASKS if isinstance(definition(*pair), ast.FunctionDef)],
)
def test_repeating_the_visible_answers_fails(name, task):
    variables = answered(name, task, master(name)[task].source)
    function = definition(name, task).name
    solution, seen, memorised = variables[function], [], None

    def parrot(*args, **options):
        if memorised:
            return next(memorised)
        seen.append(solution(*args, **options))
        return seen[-1]

    variables[function] = parrot
    visible, hidden = checks(name, task)
    exec(visible, variables)
    memorised = cycle(seen)
    with pytest.raises(Mistake):
        exec(hidden, variables)
