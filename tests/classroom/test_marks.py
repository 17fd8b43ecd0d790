"""What a teacher types is never lost, and goes back to the platform."""

import csv
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell
from small_course import (
    OPTIONS,
    command,
    feedback,
    grade,
    gradebook,
    save,
    submission,
    typed,
    zipped,
)

from digitbook.classroom.prose import prose

FORMAT_1 = Path(__file__).with_name("results-format-1.zip")  # never regenerate this
ZOE, SAM, LEE = "examplezoë_1001", "samplesam_1002", "李_1003"
CLASS = {
    f"{ZOE}_5001_halves.ipynb": submission(),
    "samplesam_LATE_1002_5002_halves.ipynb": submission(halve=""),
    f"{LEE}_5003_halves.ipynb": submission(),
}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7),Halves (8),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,7.00,(read only)
"Example, Zoë",1001,a,zoe,Mon,5,,100
"Sample, Sam",1002,b,sam,Mon,4,,80
李,1003,c,lee,Tue,3,,60
"Absent, Ann",1004,d,ann,Tue,2,,40
"""
MOODLE = {
    "English": """\
Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 4021,Zoë Ex_ample,z@b,Submitted - 1 day 2 hours late,,14.00,Yes,-,-,
Participant 4022,Ann Absent,a@b,No submission,,14.00,Yes,-,-,""",
    "German": """\
ID,Vollständiger Name,E-Mail,Status,Bewertung,Bestwertung,Änderbar,\
Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar
Teilnehmer/in4021,Zoë Ex_ample,z@b,Abgegeben,,"14,00",Ja,-,-,
Teilnehmer/in4022,Ann Absent,a@b,Keine Abgabe,,"14,00",Ja,-,-,""",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graded")
    grade(folder, CLASS, "--late-penalty", 10, *OPTIONS)
    return folder


@pytest.fixture
def folder(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def type_in(folder, changes, **saving):
    typed(gradebook(folder), folder / "out/grades.csv", changes, **saving)
    command("marks", folder / "out")
    return gradebook(folder)


def cells(row, *columns):
    return [row[column] for column in columns]


@pytest.mark.parametrize(
    ("saving", "points"),
    [
        ({}, "3.5"),
        ({"encoding": "cp1252", "delimiter": ";"}, "3,5"),
        ({"encoding": "utf-16", "delimiter": "\t"}, "3.50"),
    ],
)
def test_marks_survive_the_whole_zip_and_one_late_notebook(folder, saving, points):
    changes = {
        ZOE: {"written": points, "comment": "=Très bien;\nsee me", "seen by": "me"},
        LEE: {"written": "4", "halve": "1"},
    }
    type_in(folder, changes, **saving)
    grade(folder, {}, *OPTIONS)
    late = save(folder / "new_LATE_1009_6000_halves.ipynb", submission())
    rows = grade(folder, {}, *OPTIONS, inbox=late.name)
    assert sorted(rows) == sorted([ZOE, SAM, LEE, "new_1009"])
    assert cells(rows[ZOE], "total", "status", "seen by") == ["6.5", "graded", "me"]
    assert rows[ZOE]["comment"] == "'=Très bien;\nsee me"
    assert cells(rows[LEE], "halve", "score", "total") == ["1", "2", "6"]
    assert "6.5 of 7" in feedback(folder, ZOE)
    assert "=Très bien" in feedback(folder, ZOE)
    assert type_in(folder, {LEE: {"halve": ""}})[LEE]["total"] == "7"


def test_an_answer_that_changes_after_marking_is_flagged_until_settled(folder):
    type_in(folder, {ZOE: {"written": "4"}, LEE: {"written": "4"}})
    again = {
        f"{ZOE}_7001_halves.ipynb": submission(written="Something else."),
        f"{LEE}_7003_halves.ipynb": submission(double="double = lambda x: 2 * x"),
    }
    grade(folder, again, *OPTIONS, inbox="again")
    rows = grade(folder, {}, *OPTIONS)  # the old zip must not undo the new work
    assert cells(rows[ZOE], "written", "status") == ["4", "check"]
    assert "changed since written was marked" in rows[ZOE]["notes"]
    assert cells(rows[LEE], "total", "status") == ["7", "graded"]
    assert type_in(folder, {ZOE: {"status": "graded"}})[ZOE]["status"] == "graded"


def test_a_sheet_left_open_through_a_rerun_overrides_nothing(folder):
    still_open = gradebook(folder)
    type_in(folder, {ZOE: {"written": "2"}})
    grade(folder, {f"{SAM}_7002_halves.ipynb": submission()}, *OPTIONS)
    typed(still_open, folder / "out/grades.csv", {LEE: {"written": "1"}})
    command("marks", folder / "out")
    rows = gradebook(folder)
    assert (rows[ZOE]["total"], rows[SAM]["score"], rows[LEE]["total"]) == (
        "5",
        "3",
        "4",
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"written": "40"}, "more than 4"),
        ({"written": "3/4"}, "not a number"),
        ({"student": "someone", "file": ""}, "not one student"),
        ({"sheet": "another-v1"}, "not a copy of this class"),
    ],
)
def test_a_slip_changes_nothing(folder, change, cause):
    path = typed(gradebook(folder), folder / "out/grades.csv", {ZOE: change})
    before = path.read_bytes()
    for run in (
        lambda: command("marks", folder / "out"),
        lambda: grade(folder, {}, *OPTIONS),
    ):
        with pytest.raises(SystemExit, match=cause):
            run()
    assert path.read_bytes() == before


def test_three_markers_combine_and_the_teacher_settles_a_disagreement(folder):
    rows, files = gradebook(folder), []
    for marker, changes in {
        "one": {
            ZOE: {"written": "4"},
            LEE: {"written": "2", "written_comment": "Thin."},
        },
        "two": {ZOE: {"written": "4.0"}, SAM: {"written": "4"}},
        "three": {LEE: {"written": "3"}},
    }.items():
        files.append(typed(rows, folder / f"{marker}.csv", changes))
    command("marks", folder / "out", *files)
    rows = gradebook(folder)
    assert cells(rows[ZOE], "total", "status") == ["7", "graded"]
    assert cells(rows[LEE], "total", "status") == ["", "check"]
    assert "one gave 2, three gave 3" in (folder / "out/summary.html").read_text(
        "utf-8"
    )
    type_in(folder, {LEE: {"written": "3"}})
    command("marks", folder / "out", *files)
    settled = cells(gradebook(folder)[LEE], "total", "status", "written_comment")
    assert settled == ["6", "graded", "Thin."]


def test_marks_for_another_class_are_refused(folder):
    other = save(folder / "m.json", json.dumps({"token": "x", "assignment": "thirds"}))
    with pytest.raises(SystemExit, match="another folder, of thirds"):
        command("marks", folder / "out", other)


def test_lateness_is_shown_and_its_penalty_can_be_waived(folder):
    row = type_in(folder, {SAM: {"written": "4"}})[SAM]
    assert cells(row, "days_late", "penalty", "total") == ["1", "0.5", "4.5"]
    assert type_in(folder, {SAM: {"days_late": "3"}})[SAM]["total"] == "3.5"
    assert type_in(folder, {SAM: {"penalty": "0"}})[SAM]["total"] == "5"
    assert "waived" in feedback(folder, SAM)


@pytest.mark.parametrize("inbox", ["late", "late/s9.ipynb"])
def test_work_in_a_folder_called_late_is_late(folder, inbox):
    save(folder / "late/s9.ipynb", submission())
    assert grade(folder, {}, *OPTIONS, inbox=inbox)["s9"]["days_late"] == "1"


def test_a_comment_is_not_replaced_by_question_marks(folder):
    type_in(folder, {ZOE: {"comment": "α → 0"}})
    with pytest.raises(SystemExit, match="lost some of its letters"):
        type_in(folder, {ZOE: {"comment": "α → 0. See me."}}, encoding="cp1252")


def test_an_essay_in_a_new_cell_above_its_place_reaches_the_marking_page(tmp_path):
    notebook = submission(written="YOUR ANSWER HERE")
    notebook.cells.insert(6, new_markdown_cell("My **essay** on $x^2$."))
    grade(tmp_path, {"s1.ipynb": notebook}, *OPTIONS)
    page = (tmp_path / "out/marking.html").read_text("utf-8")
    assert "My <strong>essay</strong>" in page
    assert "<msup>" in page


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        r"$\text{<img src=x>}$ $\text{&lt;img src=x&gt;}$",
        r"$\href{javascript:x}{y} \style{position:fixed}{z}$",
        "![](http://127.0.0.1/x) [a](javascript:x)",
        r"$$\frac{<img$$",
    ],
)
def test_students_text_stays_text(text):
    assert not re.search(r'<(img|a )|(href|style|src)="', prose(text))


def test_a_format_1_folder_opens_with_all_its_marks(tmp_path):
    """s1 and s2 were marked, s2 with an override; then s3; then s4 came alone."""
    with zipfile.ZipFile(FORMAT_1) as archive:
        archive.extractall(tmp_path / "out")
    files = {"s1.ipynb": submission(), "s2.ipynb": submission(halve="")}
    for _ in range(2):
        rows = grade(tmp_path, files, *OPTIONS)
        totals = {student: row["total"] for student, row in rows.items()}
        assert totals == {"s1": "7", "s2": "4", "s3": "5", "s4": "4"}
        assert cells(rows["s1"], "score", "status", "remark") == ["3", "graded", "neat"]
        assert cells(rows["s2"], "halve", "status") == ["1", "check"]
        assert cells(rows["s3"], "score", "status") == ["3", "graded"]


def uploads(folder, platform):
    with (folder / f"out/{platform}-grades.csv").open(encoding="utf-8") as file:
        table = list(csv.reader(file))
    with zipfile.ZipFile(folder / f"out/{platform}-feedback.zip") as archive:
        return table, {name: archive.read(name).decode() for name in archive.namelist()}


def test_export_follows_the_rules_of_canvass_importers(folder, capsys):
    type_in(folder, {ZOE: {"written": "4"}, SAM: {"written": "4"}})
    command("export", folder / "out", "--roster", save(folder / "canvas.csv", CANVAS))
    (header, *rows), pages = uploads(folder, "canvas")
    assert header == [*CANVAS.split(",")[:5], "Halves (8)"]
    assert {row[1]: row[-1] for row in rows} == {"1001": "7", "1002": "4.5"}
    # Canvas takes the first two whole numbers as the user and one of their files.
    read = {tuple(filter(str.isdigit, n.split("_")))[:2]: p for n, p in pages.items()}
    assert set(read) == {("1001", "5001"), ("1002", "5002")}
    assert "4.5 of 7" in read["1002", "5002"]
    said = capsys.readouterr().out
    assert f"{LEE}: not all marked" in said
    assert "Absent, Ann_1004: the status is `missing`" in said
    assert len(gradebook(folder)) == 4


@pytest.mark.parametrize(
    ("language", "total"), [("English", "13.5"), ("German", "13,5")]
)
def test_export_follows_the_rules_of_moodles_importers(tmp_path, language, total):
    roster = save(tmp_path / "moodle.csv", "\ufeff" + MOODLE[language])
    name = "Zoë Ex ample_4021_assignsubmission_file/halves.ipynb"
    zipped(tmp_path / "in.zip", {name: submission()})
    rows = grade(tmp_path, {}, "--roster", roster, *OPTIONS, inbox="in.zip")
    assert rows["Zoë Ex_ample_4021"]["days_late"] == (
        "2" if language == "English" else ""
    )
    type_in(tmp_path, {"Zoë Ex_ample_4021": {"written": "3.75", "comment": "a < b"}})
    with pytest.raises(SystemExit, match=r"out of 7.*out of 14.*--scale"):
        command("export", tmp_path / "out")
    command("export", tmp_path / "out", "--scale")
    (header, row), pages = uploads(tmp_path, "moodle")
    their_header, their_row, _ = csv.reader(MOODLE[language].splitlines())
    assert header == their_header
    assert row[:-1] == [*their_row[:4], total, *their_row[5:-1]]
    assert row[-1] == ("<p>a &lt; b</p>" if language == "English" else "")
    # Moodle cuts the folder's name at underscores, and wants the number second.
    [(folder, file)] = (name.split("/") for name in pages)
    assert folder.split("_")[1:] == ["4021", "assignsubmission", "file"]
    assert file == "feedback.html"
