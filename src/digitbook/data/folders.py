"""Find a dataset's four IDX files in a folder, under the names that they go by."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..arrays import Array
from .idx import read_idx

ROLES = "train images", "train labels", "test images", "test labels"
NAME = re.compile(
    r"(?P<prefix>.*?)[-_.]?(?P<split>train|test|t10k)[-_.](?P<kind>images|labels)"
    r"([-_.]idx\d?([-_.][a-z]+)?)?( ?\(\d+\))?(\.gz)?"  # a browser adds " (1)"
)


def read_folder(folder: Path, prefix: str | None) -> tuple[str, list[Array]]:
    """The prefix that the four files' names share, and their arrays in ROLES' order."""
    files = sorted(files_under(folder, depth=3))
    found: dict[str, dict[str, list[Path]]] = {}  # prefix -> role -> copies
    for file in files:
        if name := NAME.fullmatch(file.name.lower()):
            role = f"{name['split'].replace('t10k', 'test')} {name['kind']}"
            found.setdefault(name["prefix"], {}).setdefault(role, []).append(file)
    if prefix is None and len(found) > 1:
        raise ValueError(
            f"{folder} holds files of several datasets; choose one with prefix=, from "
            f"{sorted(found)}. {listing(files, folder)}"
        )
    prefix = next(iter(found), "") if prefix is None else prefix.lower().rstrip("-_.")
    if missing := [role for role in ROLES if role not in found.get(prefix, {})]:
        raise FileNotFoundError(
            f"{folder} has no {', no '.join(missing)}. Names should look like "
            f"{prefix and prefix + '-'}train-images-idx3-ubyte, with t10k or test for "
            f"the test set, gzipped or not. {listing(files, folder)}"
        )
    arrays = [read_copies(found[prefix][role], folder) for role in ROLES]
    for i in 0, 2:
        images, labels = arrays[i : i + 2]
        if images.shape[:1] != labels.shape[:1]:
            pair = found[prefix][ROLES[i]] + found[prefix][ROLES[i + 1]]
            raise ValueError(
                f"the counts differ: the {ROLES[i]} have shape {images.shape}, but "
                f"the {ROLES[i + 1]} have shape {labels.shape}. {listing(pair, folder)}"
            )
    return prefix, arrays


def read_copies(copies: list[Path], folder: Path) -> Array:
    """A file may be there both packed and unpacked, so long as the copies agree."""
    array = read_idx(copies[0])
    if not all(np.array_equal(array, read_idx(other)) for other in copies[1:]):
        raise ValueError(
            f"{folder} is ambiguous: files with the same role hold different data, so "
            f"keep one or name a subfolder. {listing(copies, folder)}"
        )
    return array


def files_under(folder: Path, depth: int) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__MACOSX")):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and depth:
            yield from files_under(path, depth - 1)


def listing(files: list[Path], folder: Path) -> str:
    names = [file.relative_to(folder).as_posix() for file in files[:30]]
    more = f" and {len(files) - 30} more" if len(files) > 30 else ""
    return f"Found: {', '.join(names) or 'no files'}{more}."
