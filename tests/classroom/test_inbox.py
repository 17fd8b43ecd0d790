import zipfile
from pathlib import Path
from tempfile import mkdtemp

import pytest
from small_course import master, save, submission, zipped

from digitbook.classroom import inbox
from digitbook.classroom.assignment import read_assignment
from digitbook.classroom.folder import Folder
from digitbook.classroom.inbox import open_inbox
from digitbook.classroom.intake import take_in
from digitbook.classroom.reports import page_names
from digitbook.classroom.results import latest_first
from digitbook.classroom.roster import read_roster

MOODLE = "Zoë Example_4021_assignsubmission_file"
LAYOUTS = {
    "canvas": {
        "examplezoë_1001": [
            "examplezoë_LATE_1001_10002_a2-1.ipynb",
            "examplezoë_1001_9990_a2.ipynb",
        ],
        "examplezoë_1002": ["examplezoë_1002_9991_my work.ipynb"],
        "team_a_7": ["team_a_7_9993_a2.ipynb", "team_a_7_9992_mine.py"],
        "sample_1005": ["sample_1005_text.html"],
    },
    "moodle": {
        "Zoë Example_4021": [f"{MOODLE}_/a2 (1).ipynb", f"{MOODLE}_/a2.ipynb"],
        "Zoë Example_4022": ["Zoë Example_4022_assignsubmission_file_a2.ipynb"],
    },
    "one moodle student": {
        "Zoë Example_4021": [f"{MOODLE}/z.ipynb", f"{MOODLE}/b.pdf"]
    },
    "anonymous": {"anon_Ab3xZ": ["anon_Ab3xZ_5003_b.py", "anon_Ab3xZ_5002_a2.ipynb"]},
    "blackboard": {
        "Work 2_j_s": [
            "Work 2_j_s_attempt_2027-01-06-10-00-00_a2.ipynb",
            "Work 2_j_s_attempt_2027-01-05-10-00-00_a2.ipynb",
            "Work 2_j_s_attempt_2027-01-05-10-00-00.txt",
        ],
        "Work 2_k_s": ["Work 2_k_s_attempt_2027-01-05-10-00-00_a2.ipynb"],
    },
    "brightspace": {
        "Zoë Ex-Ample_71": [
            "71-900 - Zoë Ex-Ample - Jan 10, 2027 905 AM/a2.ipynb",
            "71-900 - Zoë Ex-Ample - Jan 9, 2027 1159 PM/a2.ipynb",
        ],
        None: ["index.html"],
    },
    "flat": {"student-1": ["student-1 (2).ipynb"], "student-2": ["student-2.ipynb"]},
    "wrapped": {
        "s1": ["class/s1.ipynb"],
        "s2": ["class/s2/a2/a2.ipynb"],
        "s3": ["class/late/s3.ipynb"],
        None: ["README.txt", "class/list.csv"],
    },
    "a folder each": {
        "s1": ["s1/work.ipynb", "s1/mine.py"],
        "s2": ["s2/my answers.ipynb"],
    },
    "one folder": {"s1": ["s1/a2.ipynb"]},
    "nbgrader": {
        "s1": ["s1/a2/a2 (1).ipynb", "s1/a2/a2.ipynb"],
        None: ["s1/a1/a2.ipynb", "s2/a1/a1.ipynb"],
    },
}
AMBIGUOUS = [
    ["cs_101_20231_s1.ipynb", "cs_101_20232_s2.ipynb"],
    ["cs_101_20231_a2.ipynb", "cs_101_20232_a2.ipynb"],
    ["mon/s1.ipynb", "mon/s2.ipynb", "tue/s3.ipynb"],
    ["mon/s1/a2.ipynb", "mon/s2/a2.ipynb", "tue/s3/a2.ipynb"],
    ["extension/s3.ipynb", "s1.ipynb"],
    ["class/a2.ipynb", "class/s1.ipynb", "class/s2.ipynb"],
    ["Copy of a2.ipynb", "Copy of a2(1).ipynb"],
    ["homework.ipynb", "homework (1).ipynb"],
    ["a2 (1).ipynb", "a2 (2).ipynb"],
    ["a2-final.ipynb", "solution.ipynb"],
    ["secA/ann.ipynb", "secB/bob.ipynb"],
    ["bob.ipynb", "Bob_v2.ipynb"],
]
CLUTTER = ["__MACOSX/._a2.ipynb", ".DS_Store", "s9/.ipynb_checkpoints/a2.ipynb"]


def listing(path, roster=None, out=None):
    scratch = Path(mkdtemp(dir=path.parent))
    assignment = read_assignment(save(scratch / "a2.ipynb", master()))
    folder = Folder(out or scratch, "a2")
    if roster:
        folder.enrol(read_roster(save(scratch / "roster.csv", roster)))
    with open_inbox(path, []) as uploads:
        take_in(uploads, assignment, folder)
    return {s.name: [f.name for f in latest_first(s.files)] for s in folder.students}


def work(names):
    return {name: submission(written=f"By {name}") for name in names}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_students_are_told_apart_and_their_latest_file_comes_first(tmp_path, layout):
    names = [name for files in LAYOUTS[layout].values() for name in reversed(files)]
    files, expected = work(names + CLUTTER), LAYOUTS[layout].copy()
    expected.pop(None, None)
    for name, content in files.items():
        save(tmp_path / "inbox" / name, content)
    assert listing(tmp_path / "inbox") == expected
    assert listing(zipped(tmp_path / "inbox.zip", files)) == expected


@pytest.mark.parametrize("names", AMBIGUOUS, ids=lambda names: names[0])
def test_an_ambiguous_inbox_stops_until_the_teacher_settles_it(tmp_path, names):
    inbox, who = zipped(tmp_path / "in.zip", work(names)), tmp_path / "who.csv"
    with pytest.raises(ValueError, match=r"(?s)whose.*who\.csv.*--roster") as caught:
        listing(inbox, out=tmp_path)
    assert names[0] in str(caught.value)
    header, *lines = who.read_text("utf-8").splitlines()
    filled = [line.replace(",,", f",student {n},") for n, line in enumerate(lines)]
    save(who, "\n".join([header, *filled]))
    rows = listing(inbox, out=tmp_path)
    assert sorted(rows.values()) == sorted([name] for name in names)
    assert rows["student 0"] == [names[0]]


def test_an_answer_in_who_csv_is_not_applied_to_another_file_of_that_name(tmp_path):
    save(tmp_path / "who.csv", "file,student,contents\na2.ipynb,s1,c00000000")
    with pytest.raises(ValueError, match="names nobody"):
        listing(zipped(tmp_path / "in.zip", work(["a2.ipynb"])), out=tmp_path)


def test_a_roster_settles_sections_and_gives_everyone_a_row(tmp_path):
    names = [
        "mon/cs_101_20231_x.ipynb",
        "mon/example-zoe a2 final (1).ipynb",
        "late/a@b.ipynb",
    ]
    roster = "Class list\n\nName,ID,Email\nZoë Example,5,z@b\n"
    roster += "One,20231,o@b\nTwo,7,a@b\nNone,8,n@b"
    assert listing(zipped(tmp_path / "in.zip", work(names)), roster) == {
        "One, 20231, o@b": names[:1],
        "Zoë Example, 5, z@b": names[1:2],
        "Two, 7, a@b": names[2:],
        "None, 8, n@b": [],
    }


@pytest.mark.parametrize(
    ("name", "roster", "cause"),
    [
        ("Zoë Example.ipynb", "Zoë Example,1001\nZoë Example,1002", "could be Zoë"),
        ("Zoë Other.ipynb", "Example, Zoë\nSample, Sam", "nobody's on the roster"),
        ("Mary Ann Lee.ipynb", "Ann Lee\nLi Wei", "nobody's on the roster"),
        ("s1.ipynb", "s1\ns2\ns1", "lists s1 twice"),
        (
            "Team A_7_assignsubmission_file/a2.ipynb",
            "Identifier,Full name,a,b,Grade,c,d\nParticipant 7,Zoë Example,,,,,",
            "nobody's on the roster",
        ),
    ],
)
def test_a_roster_is_no_licence_to_guess(tmp_path, name, roster, cause):
    with pytest.raises(ValueError, match=cause):
        listing(zipped(tmp_path / "in.zip", work([name])), roster)


@pytest.mark.parametrize("raw", ["Zoe\u0308".encode(), "Zoë".encode("cp437")])
def test_accents_survive_zips_that_do_not_declare_their_encoding(tmp_path, raw):
    path = zipped(tmp_path / "in.zip", {"Q" * len(raw) + ".ipynb": "{}"})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(raw) + b".", raw + b"."))
    assert list(listing(path)) == ["Zoë"]


def test_an_oversized_or_damaged_zip_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "LARGEST_ZIP", 10**6)
    path = zipped(tmp_path / "in.zip", {"a.ipynb": " " * (10**6 + 1)})
    with pytest.raises(ValueError, match="too large"):
        listing(path)
    path.write_bytes(path.read_bytes()[:100])
    with pytest.raises(ValueError, match="cut short"):
        listing(path)


def test_an_oversized_file_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setattr(inbox, "LARGEST_FILE", 10)
    path = zipped(tmp_path / "in.zip", {"a.ipynb": " " * 11})
    with zipfile.ZipFile(path) as archive, pytest.raises(ValueError, match="larger"):
        next(inbox.zip_uploads(archive)).read()


def test_a_link_is_not_followed(tmp_path):
    try:
        (tmp_path / "s1.ipynb").symlink_to(save(tmp_path / ".master.ipynb", "{}"))
    except OSError:
        pytest.skip("this account may not make links")
    with open_inbox(tmp_path, []) as [upload], pytest.raises(ValueError, match="link"):
        upload.read()


def test_feedback_pages_never_share_a_name():
    names = page_names(["a:b", "a?b", "A_B", "con"]).values()
    assert list(names) == ["a_b.html", "a_b (2).html", "A_B (3).html", "con (2).html"]
    assert page_names(["สุดา", "सीता"]) == {"สุดา": "สุดา.html", "सीता": "सीता.html"}
