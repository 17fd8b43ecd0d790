"""Read an assignment's masters, and make student copies with nbgrader's own code."""

# mypy: allow-untyped-calls, disable-error-code="import-untyped"

import re
from copy import deepcopy
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode
from nbgrader import preprocessors
from nbgrader.nbgraderformat import (
    MetadataValidator,
    SchemaTooNewError,
    SchemaTooOldError,
    ValidationError,
)

from .markers import check_markers, marker_in

STEPS = [
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearOutput,
    preprocessors.ClearHiddenTests,
    preprocessors.ClearMarkScheme,
    preprocessors.ComputeChecksums,
]


def read_master(path: Path) -> NotebookNode:
    """The notebook at `path`, once its markers and metadata have been checked."""
    try:
        master: NotebookNode = nbformat.reader.reads(path.read_bytes())
        master = nbformat.convert(master, 4)
        validator = MetadataValidator()
        validator.validate_nb(validator.upgrade_notebook_metadata(master))
    except (SchemaTooNewError, SchemaTooOldError):
        raise ValueError(
            f"{path} has metadata from another version of nbgrader: upgrade nbgrader, "
            "or run `nbgrader update` on it"
        ) from None
    except (ValueError, AttributeError, ValidationError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"{path} is not a valid master: {reason}") from None
    for number, cell in enumerate(master.cells, 1):
        try:
            check_cell(cell)
        except ValueError as error:
            raise ValueError(f"{path}, cell {number}: {error}") from None
        if master.nbformat_minor >= 5:
            cell.setdefault("id", f"cell-{number}")  # nbformat's would be random
    roles = [cell.metadata.get("nbgrader", {}) for cell in master.cells]
    is_marked_up = any(marker_in(cell.source) for cell in master.cells)
    if any("checksum" in role for role in roles) and not is_marked_up:
        raise ValueError(f"{path} is a student copy, not a master")
    return master


def check_cell(cell: NotebookNode) -> None:
    check_markers(cell.source, cell.cell_type == "code")
    role = cell.metadata.get("nbgrader", {})
    needs = {"SOLUTION": "solution", "HIDDEN TESTS": "grade"}
    if not role.get("solution"):
        needs["MARK SCHEME"] = "task"
    for region, flag in needs.items():
        if f"BEGIN {region}" in cell.source and not role.get(flag):
            raise ValueError(f"BEGIN {region} needs nbgrader's {flag!r} cell metadata")
    if re.search(r"(?m)^\s*#+\s*(HASHED\s+)?AUTOTEST\b", cell.source):
        raise ValueError(
            "expand AUTOTEST lines first, with `nbgrader generate_assignment "
            "--source_with_tests`, and use the notebook that it writes"
        )


def student_copy(master: NotebookNode) -> NotebookNode:
    """The same cells, without solutions, hidden tests, mark schemes or outputs."""
    copy = deepcopy(master)
    try:
        for step in STEPS:
            copy, _ = step().preprocess(copy, {})
    except RuntimeError as error:
        raise ValueError(" ".join(str(error).split())) from None
    copy.metadata.pop("widgets", None)  # saved widget state is output too
    for cell in copy.cells:
        cell.metadata.pop("execution", None)
        for name in list(cell.get("attachments", {})):
            if f"attachment:{name}" not in unquote(cell.source):
                del cell.attachments[name]  # a picture in the model answer
    return copy
