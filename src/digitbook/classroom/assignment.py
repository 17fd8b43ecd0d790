"""An assignment: one or more masters, their supporting files, and their tasks."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode

from .cells import Slot, slots_of
from .masters import read_master, student_copy

IGNORED = {"__pycache__", "feedback"}  # as in nbgrader
# The gradebook's own columns, before and after the tasks. No task may take their names.
FIRST = ["student", "file", "score", "max_score", "status", "notes"]
LAST = ["total", "days_late", "penalty", "comment"]
RESERVED = {*FIRST, *LAST, "sheet"}


class Task(NamedTuple):
    name: str  # of its column in the gradebook
    notebook: str
    slot: Slot


@dataclass
class Assignment:
    name: str
    masters: dict[str, NotebookNode]  # by file name
    files: dict[str, Path]  # by their path from the notebooks
    paths: list[Path]  # of the masters

    @cached_property
    def slots(self) -> dict[str, list[Slot]]:
        """The cells of each notebook that has something to mark."""
        every = {name: slots_of(master) for name, master in self.masters.items()}
        return {
            name: slots
            for name, slots in every.items()
            if any(slot.is_marked for slot in slots)
        }

    @cached_property
    def tasks(self) -> list[Task]:
        """The test TASK_check is called TASK, where that name is free."""
        tasks = []
        for notebook, slots in self.slots.items():
            marked = [slot for slot in slots if slot.is_marked]
            for slot in marked:
                name = slot.grade_id.removesuffix("_check")
                if any(other.grade_id == name for other in marked):
                    name = slot.grade_id
                if len(self.slots) > 1:
                    name = f"{Path(notebook).stem}/{name}"
                name += "_points" * (name in RESERVED)
                tasks.append(Task(name, notebook, slot))
        return tasks

    @property
    def max_score(self) -> float:
        return round(sum(t.slot.points for t in self.tasks if t.slot.is_test), 6)

    @property
    def max_total(self) -> float:
        return round(sum(task.slot.points for task in self.tasks), 6)

    @property
    def is_python(self) -> bool:
        kernels = (m.metadata.get("kernelspec", {}) for m in self.masters.values())
        return all(kernel.get("language", "python") == "python" for kernel in kernels)


def read_assignment(place: Path) -> Assignment:
    """A folder, as nbgrader has them, or one notebook and the files that it names."""
    if not place.exists():
        raise FileNotFoundError(f"found no master at {place}")
    place = place.resolve()
    folder = place if place.is_dir() else place.parent
    if place.is_dir():
        paths = [path for path in files_in(folder) if path.suffix == ".ipynb"]
    else:
        paths = [place]
    masters = {p.relative_to(folder).as_posix(): read_master(p) for p in paths}
    others = (
        files_in(folder) if place.is_dir() else named_in(masters[place.name], folder)
    )
    files = {
        p.relative_to(folder).as_posix(): p for p in others if p.suffix != ".ipynb"
    }
    return Assignment(place.name.removesuffix(".ipynb"), masters, files, paths)


def files_in(folder: Path) -> list[Path]:
    def is_wanted(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return not any(part.startswith(".") or part in IGNORED for part in parts)

    return [p for p in sorted(folder.rglob("*")) if p.is_file() and is_wanted(p)]


def named_in(master: NotebookNode, folder: Path) -> list[Path]:
    """A lone master's neighbours may be anything, so take only those students see."""
    text = "\n".join(cell.source for cell in student_copy(master).cells)
    names = re.findall(r"""["'(]([^"'()\n]{1,200}\.\w{1,8})(?=["')])""", text)
    names += [f"{m}.py" for m in re.findall(r"(?m)^\s*(?:import|from) (\w+)", text)]
    paths = {(folder / name).resolve() for name in names}
    return sorted(p for p in paths if p.is_relative_to(folder) and p.is_file())
