"""Two markers share a class on the marking page, opened straight from the disk."""

import csv
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from digitbook.classroom.masters import read_master, student_copy
from digitbook.cli import main

NAME = "a2-losses-and-intervals"
MASTER = Path(__file__).parents[2] / "instructor/source" / NAME / f"{NAME}.ipynb"
ESSAY = r"The gap is $\log \frac{91}{1}$. <script>document.title = 'ran'</script>"


@pytest.fixture
def out(tmp_path):
    master = read_master(MASTER)
    notebook = student_copy(master)
    notebook.cells[1:-1] = master.cells[1:-1]
    notebook.cells[-1].source = ESSAY
    (tmp_path / "inbox").mkdir()
    for student in "s1", "s2", "s3":
        nbformat.write(notebook, tmp_path / "inbox" / f"{student}.ipynb")
    paths = map(str, [MASTER, tmp_path / "inbox", "--out", tmp_path / "out"])
    main(["grade", *paths, "--no-sandbox"])
    return tmp_path / "out"


def mark_a_half(browser, out, marker, share, points):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((out / "marking.html").as_uri())
        page.get_by_label("Your name").fill(marker)
        page.locator("#shares").fill("2")
        page.locator("#share").fill(share)
        answers = page.locator("article:visible")
        expect(answers).to_have_count(len(points))
        expect(answers.first.locator("mfrac")).to_be_visible()
        expect(answers.first).to_contain_text("<script>")
        expect(page.locator("aside table")).to_be_visible()  # the rubric
        answers.first.get_by_label("Points").fill("44")
        page.get_by_text("Download my marks").click()
        expect(answers.first.get_by_label("Points")).to_be_focused()
        for answer, value in zip(answers.all(), points):
            answer.get_by_label("Points").fill(value)
            answer.get_by_label("Comment").fill(f"From {marker}")
        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect(page.locator("#progress")).to_contain_text(
            f"{len(points)} of {len(points)}"
        )
        with page.expect_download() as download:
            page.get_by_text("Download my marks").click()
        download.value.save_as(path := out.parent / download.value.suggested_filename)
        assert page.title() != "ran"
        return str(path)


def test_two_halves_are_marked_and_combined(browser, out):
    first = mark_a_half(browser, out, "one", "1", ["4", "2,5"])
    second = mark_a_half(browser, out, "two", "2", ["0"])
    main(["marks", str(out), first, second])
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        found = [(row["total"], row["written_comment"]) for row in csv.DictReader(file)]
    assert found == [("20", "From one"), ("16", "From two"), ("18.5", "From one")]
