"""Catch mistyped markers, which nbgrader would publish along with what they enclose."""

import re
from difflib import get_close_matches

REGIONS = ["SOLUTION", "HIDDEN TESTS", "MARK SCHEME"]
MARKERS = [f"{edge} {region}" for region in REGIONS for edge in ("BEGIN", "END")]
EDGES = "BEGIN", "START", "END"
FILLERS = {"OF", "THE"}  # as in the ordinary comment "# end of the solution"


def marker_in(line: str) -> str | None:
    return next((marker for marker in MARKERS if marker in line), None)


def resembles_marker(line: str) -> bool:
    """Whether the line has an edge and the name of a region, each nearly right."""
    words = re.findall(r"[A-Za-z]+", re.sub(r"\\[A-Za-z]+", "", line).upper())
    edges = [word for word in words if get_close_matches(word, EDGES, cutoff=0.8)]
    rest = [word for word in words if word not in edges]
    if not edges:  # the space after it may be missing
        return bool(get_close_matches(" ".join(words), MARKERS, cutoff=0.9))
    is_deliberate = line.isupper() or not FILLERS.intersection(rest)
    name = " ".join(word for word in rest if word not in FILLERS)
    names = [*REGIONS, "HIDDEN"]
    return is_deliberate and bool(get_close_matches(name, names, cutoff=0.8))


def check_markers(source: str, is_code: bool) -> None:
    """Raise ValueError unless every marker is spelt exactly and has its partner."""
    awaited = None
    for line in source.splitlines():
        marker = marker_in(line)
        if marker is None:
            if resembles_marker(line.partition("#")[2] if is_code else line):
                raise ValueError(
                    f"{line.strip()!r} looks like a mistyped marker; the markers are "
                    f"BEGIN or END, then one of {', '.join(REGIONS)}"
                )
        elif marker == awaited:
            awaited = None
        elif awaited is None and marker.startswith("BEGIN"):
            awaited = marker.replace("BEGIN", "END")
        elif awaited != "END SOLUTION" or "MARK SCHEME" not in marker:
            raise ValueError(f"found {marker} where {awaited or 'a BEGIN'} was due")
    if awaited:
        raise ValueError(f"the marker {awaited} is missing")
