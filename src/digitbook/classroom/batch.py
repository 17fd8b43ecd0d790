"""Grade a class: check the master, take in the inbox, run what is new, and report."""

import json
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from tqdm import tqdm

from ..fast.threads import count_cores
from .assignment import Assignment, read_assignment
from .folder import Folder, Student, claim, digest, open_folder, write
from .gradebook import Row
from .inbox import open_inbox
from .intake import take_in
from .marking import Finding, Scheme, check_master, mark
from .marks import take_marks
from .migration import is_format_1, migrate
from .reports import write_reports
from .results import Paper, Result, assess, lost_to_obstacles
from .roster import read_roster
from .running import Runner
from .sandbox import PACKAGE, bubblewrap, sandbox_problem
from .steps import plan_of

MASTER_TIMEOUT = 600
ADVICE = (
    "If it needs a file, name the master's whole folder. To grade, see also --with, "
    "--timeout and --memory; to release it as it is, add --no-check."
)


@dataclass
class Grader:
    runner: Runner
    schemes: dict[str, Scheme]  # by notebook
    settings: str  # a digest of everything besides a submission that marks depend on


def grade(
    master: Path,
    inbox: Path,
    out: Path,
    *,
    roster: Path | None = None,
    due: str | None = None,
    late_penalty: float | None = None,
    files: Sequence[Path] = (),
    timeout: float | None = None,
    memory: float = 4,
    jobs: int | None = None,
    sandbox: bool = True,
) -> list[Row]:
    if sandbox and (problem := sandbox_problem()):
        raise OSError(
            f"there is no sandbox here: {problem}. With --no-sandbox, students' code "
            "runs anyway, with all your own access to files and the network."
        )
    if jobs is not None and jobs < 1:
        raise ValueError("--jobs must be at least 1")
    if out.resolve() == inbox.resolve():
        raise ValueError("--out must not be the inbox itself")
    assignment = read_assignment(master)
    if not assignment.tasks or not assignment.is_python:
        raise ValueError(f"{master} is not a master: it has no graded cell in Python")
    for path in map(Path.resolve, files):
        if any(
            secret.resolve().is_relative_to(path) for secret in (master, inbox, out)
        ):
            raise ValueError(f"--with {path} would show students the master or inbox")
    private = [course_folder(master), inbox if inbox.is_dir() else inbox.parent, out]
    if PACKAGE.parent.name == "src":  # an editable install, beside the book's masters
        private.append(PACKAGE.parents[1])
    skipped = [master, out, *filter(None, [roster])]
    with open_inbox(inbox, skipped) as uploads:
        folder = load(out, assignment, roster)
        folder.due = folder.due if due is None else due
        folder.late_penalty = (
            folder.late_penalty if late_penalty is None else late_penalty
        )
        take_in(uploads, assignment, folder)
    if not any(student.files or student.earlier for student in folder.students):
        raise ValueError(f"{inbox} holds no submissions")
    with prepared(assignment, sandbox, private, files, timeout, memory) as grader:
        results = assess_all(assignment, folder, grader, jobs)
    if is_format_1(folder):
        retire_format_1(folder)
    else:  # last of all, since the teacher may have been typing while we ran
        take_marks([], assignment, folder)
    folder.keep_masters(assignment)
    return write_reports(results, assignment, folder)


def load(out: Path, assignment: Assignment, roster: Path | None) -> Folder:
    names = [assignment.name]
    if len(assignment.paths) == 1:  # its folder and its one notebook are the same thing
        names += [assignment.paths[0].stem, assignment.paths[0].parent.name]
    folder = claim(out, names)
    if is_format_1(folder):
        migrate(folder, assignment)
    else:
        take_marks([], assignment, folder)  # now, so that a slip is told at once
    if roster:
        folder.enrol(read_roster(roster))
    return folder


def retire_format_1(folder: Folder) -> None:
    """Its feedback pages may have other names than ours, so they move aside."""
    if (pages := folder.path / "feedback").is_dir():
        shutil.copytree(pages, folder.state / "feedback-1", dirs_exist_ok=True)
        shutil.rmtree(pages)


def update(
    out: Path, marks: Sequence[Path] = (), roster: Path | None = None
) -> tuple[list[Row], Assignment, Folder]:
    """Take in marks, and write the reports again. No student's code is run."""
    folder = open_folder(out)
    assignment = folder.read_masters()
    take_marks(marks, assignment, folder)
    if roster:
        folder.enrol(read_roster(roster))

    def recall(student: Student, paper: Paper) -> list[Finding]:
        if not (path := record_of(paper, student, folder)).is_file():
            raise ValueError("it has yet to be run; repeat `digitbook grade`")
        return findings_in(json.loads(path.read_bytes()))

    results = [
        assess(student, assignment, folder, recall) for student in folder.students
    ]
    return write_reports(results, assignment, folder), assignment, folder


def course_folder(master: Path) -> Path:
    """In nbgrader's layout, COURSE/source/NAME/, the other masters are private too."""
    folder = master.resolve() if master.is_dir() else master.resolve().parent
    return folder.parents[1] if folder.parent.name == "source" else folder


@contextmanager
def prepared(
    assignment: Assignment,
    sandbox: bool,
    private: Sequence[Path] = (),
    files: Sequence[Path] = (),
    timeout: float | None = None,
    memory: float = 4,
) -> Iterator[Grader]:
    """A grader that has run the masters. ValueError if they fail their own tests."""
    with TemporaryDirectory() as scratch:
        shared = Path(scratch)
        share(assignment.files | {path.resolve().name: path for path in files}, shared)
        settings = fingerprint(shared, timeout, memory, sandbox)
        share_font_list(shared)
        command = bubblewrap([shared], private) if sandbox else []
        runner = Runner(shared, command, timeout or MASTER_TIMEOUT, int(memory * 1e9))
        schemes = {}
        for name, slots in assignment.slots.items():
            try:
                schemes[name] = check_master(slots, runner)
            except ValueError as error:
                raise ValueError(f"{name}: {error}\n{ADVICE}") from None
        slowest = max((scheme.slowest for scheme in schemes.values()), default=0)
        runner.timeout = timeout or max(30, round(10 * slowest))
        yield Grader(runner, schemes, settings)


def share(files: dict[str, Path], shared: Path) -> None:
    for name, path in files.items():
        (shared / name).parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            shutil.copytree(path, shared / name, dirs_exist_ok=True)
        else:
            shutil.copyfile(path, shared / name)


def share_font_list(shared: Path) -> None:
    """Or each submission that draws would spend seconds on listing the fonts."""
    from matplotlib import font_manager, get_cachedir

    name = f"fontlist-v{font_manager.FontManager.__version__}.json"
    (shared / ".matplotlib").mkdir()
    if Path(get_cachedir(), name).is_file():
        shutil.copyfile(Path(get_cachedir(), name), shared / ".matplotlib" / name)


def assess_all(
    assignment: Assignment, folder: Folder, grader: Grader, jobs: int | None
) -> list[Result]:
    def marker(student: Student, paper: Paper) -> list[Finding]:
        return mark_or_recall(student, paper, folder, grader)

    with ThreadPoolExecutor(jobs or default_jobs(grader.runner.memory)) as pool:
        try:
            futures = [
                pool.submit(assess, student, assignment, folder, marker)
                for student in folder.students
            ]
            for _ in tqdm(
                as_completed(futures), "Grading", len(futures), unit=" students"
            ):
                pass
        except BaseException:
            grader.runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


def default_jobs(memory: int) -> int:
    return max(1, min(count_cores(), psutil.virtual_memory().total // memory))


def fingerprint(shared: Path, *limits: object) -> str:
    paths = [*sorted(shared.rglob("*")), *sorted(PACKAGE.rglob("*.py"))]
    contents = (path.read_bytes() for path in paths if path.is_file())
    return digest([repr(limits).encode(), *contents])


def record_of(paper: Paper, student: Student, folder: Folder) -> Path:
    """Where the findings on this code, with these files and this master, are kept."""
    slots = [
        (part.slot.source, part.slot.grade_id, part.slot.points) for part in paper.parts
    ]
    beside = {name: file.digest for name, file in paper.beside.items()}
    inputs = json.dumps([student.name, plan_of(paper.parts, {}), slots, beside])
    return folder.state / "runs" / f"{digest([inputs.encode()])}.json"


def mark_or_recall(
    student: Student, paper: Paper, folder: Folder, grader: Grader
) -> list[Finding]:
    """A run that the grader's limits or surroundings may have spoilt is not reused."""
    path = record_of(paper, student, folder)
    record = json.loads(path.read_bytes()) if path.is_file() else {}
    if record.get("reusable_with") != grader.settings:
        own = (n for n in paper.beside if not (grader.runner.files / n).is_file())
        files = {name: folder.read(paper.beside[name]) for name in own}
        scheme = grader.schemes[paper.file.notebook]
        try:
            findings = mark(paper.parts, files, scheme, grader.runner)
            is_sound = not lost_to_obstacles(findings)
            record = {
                "findings": findings,
                "reusable_with": is_sound and grader.settings,
            }
        except (ValueError, OSError) as error:
            record = {"problem": str(error)}
        write(path, json.dumps(record))
    return findings_in(record)


def findings_in(record: dict[str, Any]) -> list[Finding]:
    if "problem" in record:
        raise ValueError(record["problem"])
    return [Finding(*fields) for fields in record["findings"]]
