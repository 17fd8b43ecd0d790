"""Read CSV files as spreadsheets save them, and write them so that text stays text."""

import csv
import re
from collections.abc import Collection, Iterable, Sequence
from io import StringIO
from pathlib import Path

from charset_normalizer import from_bytes

FORMULA = r"[\t\r]|\s*[=+\-@]"


def read_table(path: Path, headings: Collection[str]) -> list[list[str]]:
    """The rows that are not empty, from the first with one of these headings."""
    decoded = from_bytes(
        path.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1
    ).best()
    text = str(decoded or "")
    if decoded is None or "\0" in text:
        raise ValueError(
            f"{path} is not a CSV file; save it from the spreadsheet as one"
        )
    readings = [
        list(csv.reader(StringIO(text, newline=""), delimiter=d)) for d in ",;\t"
    ]
    # The right separator cuts a typical row into the most cells.
    rows = max(readings, key=lambda rows: sorted(map(len, rows))[len(rows) // 2 :][:1])
    rows = [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]
    starts = (n for n, row in enumerate(rows) if has_heading(row, headings))
    rows = rows[next(starts, 0) :]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def has_heading(row: Sequence[str], headings: Collection[str]) -> bool:
    return any(re.sub(r"[\s_-]", "", cell.casefold()) in headings for cell in row)


def read_records(path: Path, key: str) -> list[dict[str, str]]:
    """A dictionary for each row of a table of ours, which may have been edited."""
    header, *rows = read_table(path, [key]) or [[]]
    header = [key if name.casefold() == key else as_typed(name) for name in header]
    if key not in header:
        raise ValueError(f"{path} has no column headed {key}")
    header = [name or f"column {n}" for n, name in enumerate(header, 1)]
    if len(set(header)) < len(header):
        raise ValueError(f"{path} has two columns with the same heading")
    return [dict(zip(header, map(as_typed, row))) for row in rows]


def as_csv(rows: Iterable[Sequence[str]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def as_spreadsheet(rows: Iterable[Sequence[str]]) -> str:
    """Without the byte-order mark, Excel garbles accents."""
    return "\ufeff" + as_csv([inert(cell) for cell in row] for row in rows)


def inert(text: str) -> str:
    """Spreadsheets run a cell that starts like a formula."""
    return f"'{text}" if re.match(FORMULA, text) else text


def as_typed(cell: str) -> str:
    return re.sub(f"^'(?={FORMULA})", "", cell)


def number(value: float | None) -> str:
    return "" if value is None else f"{round(value, 6):g}"


def as_number(text: str) -> float | None:
    """None for anything but a plain number, with a decimal point or a decimal comma."""
    is_plain = re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)", text)
    return float(text.replace(",", ".")) if is_plain else None
