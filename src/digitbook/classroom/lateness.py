"""How late a submission was, as far as the platform or nbgrader says."""

import math
import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from .folder import Folder
from .platforms import label_of
from .results import Paper, Result


def read_time(text: str) -> datetime:
    """In this computer's time zone, unless it names one as nbgrader's timestamps do."""
    clock, _, name = text.strip().rpartition(" ")
    zone = ZoneInfo(name) if re.fullmatch(r"UTC|[A-Za-z]+/[\w/]+", name) else None
    time = datetime.fromisoformat(clock if zone else text.strip())
    return time.replace(tzinfo=zone) if zone else time.astimezone()


def days_late(result: Result, folder: Folder, moodle_status: str) -> int:
    """Days begun since the deadline. Work that is only said to be late counts one."""
    days = [days_for(paper, folder) for paper in result.papers.values()]
    if days and re.search(r"\blate\b", moodle_status):  # as in "2 days 3 hours late"
        whole = re.search(r"(\d+) days?(.*?) late", moodle_status)
        days.append(int(whole[1]) + bool(whole[2]) if whole else 1)
    return max(days, default=0)


def days_for(paper: Paper, folder: Folder) -> int:
    label = label_of(paper.file.name)
    time = label.time if label else ""
    if stamp := paper.beside.get("timestamp.txt") if not label else None:
        time = folder.read(stamp).decode(errors="replace")
    if time and folder.due:
        try:
            overdue = read_time(time) - read_time(folder.due)
            return max(0, math.ceil(overdue / timedelta(days=1)))
        except (ValueError, KeyError):
            pass
    in_late_folder = "late" in paper.file.name.lower().split("/")[:-1]
    return int(in_late_folder or bool(label and label.is_late))
