"""Read the files in a folder or a zip. Nothing is unpacked onto the disk."""

import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from .platforms import label_of

LARGEST_FILE = 50 * 10**6
LARGEST_ZIP = 2 * 10**9  # unpacked
MOST_FILES = 50_000
CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
COPY_NUMBER = re.compile(r" ?\((\d+)\)(?=\.\w+$)")  # as browsers add: "name (2).ipynb"


class Upload(NamedTuple):
    name: str  # its path within the inbox, with forward slashes
    saved: tuple[int, ...]  # year, month, day, hour, minute, second
    read: Callable[[], bytes]


@contextmanager
def open_inbox(inbox: Path, skip: Sequence[Path]) -> Iterator[list[Upload]]:
    if inbox.is_dir():
        uploads = folder_uploads(inbox.resolve(), [path.resolve() for path in skip])
        yield within(inbox, unpacked(uploads))
    elif inbox.is_file() and is_notebook(inbox.name):
        upload = Upload(tidy(inbox.name), saved_at(inbox), partial(read_file, inbox))
        yield within(inbox.parent, [upload])
    elif inbox.is_file():
        with open_zip(inbox, inbox.name, LARGEST_ZIP) as archive:
            yield unpacked(zip_uploads(archive))
    else:
        raise FileNotFoundError(f"there is no folder, zip or notebook at {inbox}")


def within(folder: Path, uploads: list[Upload]) -> list[Upload]:
    """Keep the folder's name if it says that work is late, or a platform's student."""
    name = tidy(folder.resolve().name)
    if name.lower() != "late" and not label_of(f"{name}/_"):
        return uploads
    return [upload._replace(name=f"{name}/{upload.name}") for upload in uploads]


def folder_uploads(folder: Path, skip: Sequence[Path]) -> Iterator[Upload]:
    for path in sorted(folder.rglob("*")):
        name = tidy(path.relative_to(folder).as_posix())
        skipped = any(path.is_relative_to(other) and other != folder for other in skip)
        if name and not skipped and (path.is_file() or path.is_symlink()):
            yield Upload(name, saved_at(path), partial(read_file, path))


def saved_at(path: Path) -> tuple[int, ...]:
    return datetime.fromtimestamp(path.lstat().st_mtime).timetuple()[:6]


def read_file(path: Path) -> bytes:
    if path.is_symlink():  # it could point at the master, or at a classmate's work
        raise ValueError("it is a link, not a file")
    check_size(path.stat().st_size)
    return path.read_bytes()


def open_zip(file: Path | BytesIO, name: str, largest: int) -> zipfile.ZipFile:
    try:
        try:  # macOS writes UTF-8 names without saying so
            archive = zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = zipfile.ZipFile(file)
    except zipfile.BadZipFile:
        raise ValueError(f"{name} is not a zip, or is cut short") from None
    members = archive.infolist()
    if len(members) > MOST_FILES or sum(m.file_size for m in members) > largest:
        archive.close()
        raise ValueError(
            f"{name} is too large: a zip may unpack to {largest // 10**6:,} MB "
            f"in {MOST_FILES:,} files"
        )
    return archive


def zip_uploads(archive: zipfile.ZipFile) -> Iterator[Upload]:
    for member in archive.infolist():
        name = tidy(member.filename)
        if name and not member.is_dir():
            yield Upload(name, member.date_time, partial(read_member, archive, member))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    check_size(member.file_size)
    # zipfile bounds what it inflates at once only for these two methods.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it uses an unusual compression method")
    with archive.open(member) as file:
        return file.read(member.file_size)


def check_size(size: int) -> None:
    if size > LARGEST_FILE:
        raise ValueError(f"it is larger than {LARGEST_FILE // 10**6} MB")


def unpacked(uploads: Iterable[Upload]) -> list[Upload]:
    """With each zip that holds a notebook replaced by its files, one level deep."""
    result = []
    for upload in uploads:
        inside = []
        if upload.name.lower().endswith(".zip"):
            try:
                archive = open_zip(BytesIO(upload.read()), "it", 4 * LARGEST_FILE)
                inside = list(zip_uploads(archive))
            except Exception as error:  # a damaged zip fails in many ways
                upload = upload._replace(read=partial(refuse, str(error)))
        if any(is_notebook(member.name) for member in inside):
            result += [u._replace(name=f"{upload.name}/{u.name}") for u in inside]
        else:
            result.append(upload)
    return result


def refuse(reason: str) -> bytes:
    raise ValueError(reason)


def is_notebook(name: str) -> bool:
    return (
        ".ipynb" in name.lower().rpartition("/")[2]
    )  # some browsers add .json or .txt


def tidy(name: str) -> str:
    """A plain relative path, or "" for clutter."""
    parts = re.split(r"[/\\]", normalize("NFC", name))
    parts = [part for part in parts if part not in ("", ".", "..")]
    clutter = any(part.startswith(".") or part in CLUTTER for part in parts)
    return "" if clutter else "/".join(parts)
