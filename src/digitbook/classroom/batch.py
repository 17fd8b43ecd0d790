"""Grade a whole inbox: check the master, run the submissions, write the reports."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from tqdm import tqdm

from ..fast.threads import count_cores
from ..files import replacing
from .cells import Slot, slots_of
from .graft import Part
from .inbox import Upload, by_student, open_inbox
from .marking import Finding, mark, steps_of
from .release import read_master
from .reports import STATE, claim, write_reports
from .results import Result, assess
from .running import Runner, Step
from .sandbox import PACKAGE, bubblewrap, sandbox_problem

MASTER_TIMEOUT = 600


def grade(
    master: Path,
    inbox: Path,
    out: Path,
    *,
    files: Sequence[Path] = (),
    timeout: float | None = None,
    memory: float = 4,
    jobs: int | None = None,
    sandbox: bool = True,
) -> list[Result]:
    if sandbox and (problem := sandbox_problem()):
        raise OSError(
            f"there is no sandbox here: {problem}. With --no-sandbox, students' code "
            "runs anyway, with all your own access to files and the network."
        )
    if jobs is not None and jobs < 1:
        raise ValueError("--jobs must be at least 1")
    if out.resolve() == inbox.resolve():
        raise ValueError("--out must not be the inbox itself")
    slots = slots_of(read_master(master))
    private = [course_folder(master), inbox if inbox.is_dir() else inbox.parent, out]
    if PACKAGE.parent.name == "src":  # an editable install, beside the book's masters
        private.append(PACKAGE.parents[1])
    with open_inbox(inbox, [master, out]) as uploads, TemporaryDirectory() as folder:
        students = by_student(uploads, master.stem)
        if not students:
            raise ValueError(f"{inbox} holds no submissions")
        shared = Path(folder)
        share(files, shared, [master, inbox, out])
        settings = fingerprint(master, shared, timeout, memory, sandbox)
        share_font_list(shared)
        command = bubblewrap([shared], private) if sandbox else []
        runner = Runner(shared, command, timeout or MASTER_TIMEOUT, int(memory * 1e9))
        slowest = check_master(slots, runner)
        runner.timeout = timeout or max(30, round(10 * slowest))
        claim(out, master.stem)
        results = assess_all(students, slots, runner, jobs, out / STATE, settings)
    write_reports(master.stem, slots, results, out)
    return results


def course_folder(master: Path) -> Path:
    """In nbgrader's layout, COURSE/source/NAME/, the other masters are private too."""
    folder = master.resolve().parent
    return folder.parents[1] if folder.parent.name == "source" else folder


def share(files: Sequence[Path], shared: Path, private: Sequence[Path]) -> None:
    for path in map(Path.resolve, files):
        if any(secret.resolve().is_relative_to(path) for secret in private):
            raise ValueError(f"--with {path} would show students the master or inbox")
        if path.is_dir():
            shutil.copytree(path, shared / path.name)
        else:
            shutil.copyfile(path, shared / path.name)


def share_font_list(shared: Path) -> None:
    """Or each submission that draws would spend seconds on listing the fonts."""
    from matplotlib import font_manager, get_cachedir

    name = f"fontlist-v{font_manager.FontManager.__version__}.json"
    (shared / ".matplotlib").mkdir()
    if Path(get_cachedir(), name).is_file():
        shutil.copyfile(Path(get_cachedir(), name), shared / ".matplotlib" / name)


def check_master(slots: Sequence[Slot], runner: Runner) -> float:
    """The slowest cell's time. If the master fails here, so would the whole class."""
    code = [(n, slot) for n, slot in enumerate(slots, 1) if slot.is_code]
    outcomes = runner.run([Step(slot.source, True) for _, slot in code], len(code))
    for (number, slot), outcome in zip(code, outcomes):
        if problem := outcome.stopped or outcome.message or outcome.advice:
            raise ValueError(
                f"the master itself fails in cell {number} {slot.grade_id}: {problem}\n"
                "If it needs a file, add --with FILE; see also --timeout and --memory."
            )
    return max((outcome.seconds for outcome in outcomes), default=0)


def assess_all(
    students: dict[str, list[Upload]],
    slots: Sequence[Slot],
    runner: Runner,
    jobs: int | None,
    state: Path,
    settings: str,
) -> list[Result]:
    marker = partial(mark_or_recall, runner=runner, state=state, settings=settings)
    with ThreadPoolExecutor(jobs or default_jobs(runner.memory)) as pool:
        try:
            futures = [pool.submit(assess, *s, slots, marker) for s in students.items()]
            for _ in tqdm(as_completed(futures), "Grading", len(futures), unit=" nb"):
                pass
        except BaseException:
            runner.cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
    return [future.result() for future in futures]


def default_jobs(memory: int) -> int:
    return max(1, min(count_cores(), psutil.virtual_memory().total // memory))


def fingerprint(master: Path, shared: Path, *limits: object) -> str:
    """Everything besides a submission's code that its marks depend on."""
    paths = [master, *sorted(shared.rglob("*")), *sorted(PACKAGE.rglob("*.py"))]
    contents = (path.read_bytes() for path in paths if path.is_file())
    return digest([repr(limits).encode(), *contents])


def digest(pieces: Iterable[bytes]) -> str:
    hashes = b"".join(hashlib.sha256(piece).digest() for piece in pieces)
    return hashlib.sha256(hashes).hexdigest()[:32]


def mark_or_recall(
    student: str, parts: Sequence[Part], runner: Runner, state: Path, settings: str
) -> list[Finding]:
    inputs = json.dumps([settings, student, list(map(steps_of, parts))])
    record = state / f"{digest([inputs.encode()])}.json"
    if record.is_file():
        return [Finding(*fields) for fields in json.loads(record.read_bytes())]
    findings = mark(parts, runner)
    with replacing(record) as file:
        file.write(json.dumps(findings).encode())
    return findings
