"""What the names in a learning platform's download say about a file."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

PATTERNS = {
    "moodle": r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)",
    "blackboard": r"(?P<name>.+)_attempt_(?P<time>\d{4}(-\d\d){5})_?(?P<file>.*)",
    "brightspace": (
        r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)"
        r"( - (?P<file>.+))?"
    ),
    "anonymous": (
        r"(?P<late>LATE_)?(?P<name>anon_(LATE_)?[A-Za-z\d]{5})_"
        r"((?P<upload>\d+)_(?P<file>.+)|(text|link)\.html)"
    ),
    "canvas": (
        r"(?P<name>.*?)(?P<late>_(?i:late))?_(?P<id>\d+)_"
        r"((?P<upload>\d+)_(?P<file>.+)|(text|link)\.html)"
    ),
}
TIMES = "%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%d %B, %Y %I%M %p"


class Label(NamedTuple):
    platform: str
    name: str
    id: str  # the platform's number for the student
    upload: int  # Canvas numbers every file, in order of arrival
    is_late: bool
    time: str  # of handing in, in ISO form, if the name gives it
    own_name: str  # the file's path as the student gave it

    @property
    def student(self) -> str:
        return f"{self.name}_{self.id}" if self.id else self.name


def label_of(path: str) -> Label | None:
    parts = path.split("/")
    for platform, pattern in PATTERNS.items():
        for n, part in enumerate(parts):
            is_file = n == len(parts) - 1 or part.lower().endswith(".zip")
            match = re.fullmatch(pattern, part)
            if match and (is_file or platform != "canvas"):
                found = {key: text or "" for key, text in match.groupdict().items()}
                return Label(
                    platform,
                    found["name"].replace("anon_LATE_", "anon_"),
                    found.get("id", ""),
                    int(found.get("upload") or 0),
                    bool(found.get("late")) or part.startswith("anon_LATE_"),
                    as_iso(found.get("time", "")),
                    "/".join(filter(None, [found["file"], *parts[n + 1 :]])),
                )
    return None


def as_iso(time: str) -> str:
    for form in TIMES:
        with suppress(ValueError):
            return datetime.strptime(time.strip(), form).isoformat()
    return ""
