"""When a cell fails after another was stopped part-way, say how the two are linked."""

import sys
from typing import Any

from IPython.core.getipython import get_ipython


class Reminder:
    """Sees each cell's result, and remembers a stopped cell until it has run whole."""

    def __init__(self) -> None:
        self.stopped: dict[str, str] = {}  # a cell's id -> how to find the cell

    def after_cell(self, result: Any) -> None:
        code = result.info.raw_cell
        cell = result.info.cell_id or code
        if isinstance(result.error_in_exec, KeyboardInterrupt):
            self.stopped[cell] = code.strip().splitlines()[0]
            return
        self.stopped.pop(cell, None)
        if result.error_in_exec and self.stopped:
            print(
                "This cell may need results that were never made, because you stopped "
                f"the cell that begins\n\n    {next(iter(self.stopped.values()))}\n\n"
                "To train again, run that cell to its end, and then the ones after it.",
                file=sys.stderr,
            )


def remind_after_interruptions() -> None:
    if shell := get_ipython():
        shell.events.register("post_run_cell", Reminder().after_cell)
