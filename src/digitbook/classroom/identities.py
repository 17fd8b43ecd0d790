"""Work out whose each file is, and stop rather than guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath

from .assignment import Assignment
from .folder import File, write
from .inbox import COPY_NUMBER
from .platforms import label_of
from .roster import Person, Roster, plain, words_in
from .tables import as_spreadsheet, read_records

Owners = dict[File, list[Person]]
Doubts = dict[File, str]
FILLER = re.compile(  # words that a file's name may have besides its author's
    r"copy\d*|of|untitled\d*|late|readme|index|final|draft|new|my|v\d|\d\d?|"
    r"(hw|homework|work|assignment|lab|ps|task|notebook|submission|solution|answer)s?\d*"
)


def identify(
    files: Sequence[File],
    assignment: Assignment,
    roster: Roster | None,
    known: Collection[Person],
    who: Path,
) -> Owners:
    """Each file's owners. What the teacher has written in `who` comes first."""
    files = without_other_assignments(files, assignment.name)
    owners = chosen(files, roster, who)
    rest = [file for file in files if file not in owners]
    names = [assignment.name, *(Path(name).stem for name in assignment.masters)]
    titles = {word for name in names for word in words_in(name)}
    hints = name_hints(rest, titles, {person.name for person in known})
    found, doubts = (
        by_roster(hints, roster, titles) if roster else by_names(hints, known)
    )
    if not roster:
        doubts |= rivals(found, assignment.name) | near_namesakes(found, known, titles)
    if doubts:
        raise ValueError(ask(doubts, who, roster))
    return owners | found


def without_other_assignments(files: Sequence[File], name: str) -> list[File]:
    """nbgrader keeps STUDENT/ASSIGNMENT/, with the other assignments beside it."""
    paths = [file.name.split("/")[:-1] for file in files]
    homes = {tuple(p[: p.index(name, 1)]) for p in paths if name in p[1:]}
    others = {
        (len(home), p[len(home)])
        for home in homes
        for p in paths
        if tuple(p[: len(home)]) == home and p[len(home) :][:1] not in ([], [name])
    }
    return [f for f, p in zip(files, paths) if others.isdisjoint(enumerate(p))]


def chosen(files: Sequence[File], roster: Roster | None, who: Path) -> Owners:
    owners: Owners = {}
    for row in read_records(who, "file") if who.exists() else []:
        name = row.get("student", "")
        people = [Person(name)] if not roster else roster.called([name])
        if name not in ("", "-") and len(people) != 1:
            raise ValueError(
                f"{who}: {len(people)} on the roster are {name!r}; try their ID"
            )
        for file in files:
            is_same = row.get("contents", "") in ("", contents(file))
            if name and file.name == row["file"] and is_same:
                owners.setdefault(file, []).extend(people * (name != "-"))
    return owners


def bare(text: str, titles: set[str]) -> str:
    """Without the words that name the assignment, or could be in anyone's file name."""
    words = (w for w in words_in(text) if w not in titles and not FILLER.fullmatch(w))
    return " ".join(words)


def name_hints(
    files: Sequence[File], titles: set[str], known: set[str]
) -> dict[File, list[str]]:
    """The parts of each file's path that could be a student's name, outermost first."""
    hints = {}
    for file in files:
        path = PurePosixPath(re.sub(r"(?i)(\.zip)/.*", r"\1", file.name))
        parts = [*path.parts[:-1], PurePosixPath(COPY_NUMBER.sub("", path.name)).stem]
        hints[file] = [
            part
            for part in parts
            if part in known or part.isdecimal() or bare(part, titles)
        ]
    notebooks = [hints[file] for file in files if file.is_notebook]
    # A folder round the whole class names nobody, but one student's own folder does.
    common = takewhile(lambda level: len(set(level)) == 1, zip(*notebooks))
    wrapper = [level[0] for level in common] if len(notebooks) > 1 else []
    if wrapper and all(len(parts) == len(wrapper) for parts in notebooks):
        wrapper.pop()
    if known.intersection(wrapper):
        wrapper = []
    inner = Counter(part for parts in notebooks for part in parts[len(wrapper) + 1 :])
    usual = {part for part, n in inner.items() if n > max(1, len(notebooks) / 2)}
    for file, parts in hints.items():
        parts = parts[len(wrapper) :] if parts[: len(wrapper)] == wrapper else []
        hints[file] = parts[:1] + [part for part in parts[1:] if part not in usual]
    return hints


def by_roster(
    hints: dict[File, list[str]], roster: Roster, titles: set[str]
) -> tuple[Owners, Doubts]:
    owners, doubts = {}, {}
    for file, names in hints.items():
        label = label_of(file.name)
        if label and label.platform == roster.platform:
            people = roster.with_label(label)
        else:
            texts = names if file.is_notebook else names[:-1] or names
            texts = [*texts, *(bare(text, titles) for text in texts)]
            if label:  # Blackboard puts the assignment's title before the user's name
                texts += [label.name.split("_", n)[-1] for n in range(4)]
            people = roster.called(texts)
        if len(people) == 1:
            owners[file] = people
        elif file.is_notebook:
            either = " or ".join(person.name for person in people)
            doubts[file] = (
                f"could be {either}" if people else "is nobody's on the roster"
            )
    return owners, doubts


def by_names(
    hints: dict[File, list[str]], known: Collection[Person]
) -> tuple[Owners, Doubts]:
    owners, doubts, names_known = {}, {}, {person.name for person in known}
    for file, names in hints.items():
        if label := label_of(file.name):
            id = f"{label.platform} {label.id}" if label.id else ""
            owners[file] = [Person(label.student, id)]
            continue
        is_unsure = any(plain(names[0]) not in plain(name) for name in names[1:])
        familiar = [name for name in names if name in names_known]
        if len(familiar) == 1 or (names and not (is_unsure and file.is_notebook)):
            owners[file] = [Person([*familiar, *names][0])]
        elif file.is_notebook:
            doubts[file] = f"could be {' or '.join(names)}" if names else "names nobody"
    return without_strays(owners), doubts


def without_strays(owners: Owners) -> Owners:
    """A loose file, such as a class list, makes no row unless it looks like work."""
    students = {
        person
        for file, [person] in owners.items()
        if file.is_notebook
        or label_of(file.name)
        or file.name.lower().endswith((".pdf", ".docx"))
        or f"/{person.name}/" in f"/{file.name}"
    }
    return {file: people for file, people in owners.items() if people[0] in students}


def rivals(owners: Owners, assignment: str) -> Doubts:
    """Two notebooks in one row may be two people's, unless a platform says not."""
    labels = {file: label_of(file.name) for file in owners}
    canvas = {it.name for it in labels.values() if it and it.platform == "canvas"}
    rows = defaultdict(list)
    for file, [person] in owners.items():
        if label := labels[file]:
            # "cs_101_20231_s1" looks like Canvas's, but a class has many names.
            is_sure = label.platform != "canvas" or len(canvas) > 1
        else:
            is_sure = (
                f"{person.name}/{assignment}/" in file.name
            )  # as nbgrader collects
        if file.notebook and not is_sure:
            rows[person, file.notebook].append(file)
    return {
        file: f"would share the row {person.name}"
        for (person, _), files in rows.items()
        if len({file.digest for file in files}) > 1
        for file in files
    }


def near_namesakes(
    owners: Owners, known: Collection[Person], titles: set[str]
) -> Doubts:
    """A new row for "Ann" or "ann_v2" beside "ann" may split one person in two."""
    people = {*known, *(person for [person] in owners.values())}
    alike = defaultdict(set)
    for person in people:
        alike[stem_of(person.name, titles)].add(person.name)
    return {
        file: f"could also be {' or '.join(sorted(others))}"
        for file, [person] in owners.items()
        if file.is_notebook and not label_of(file.name) and person not in known
        if (others := alike[stem_of(person.name, titles)] - {person.name})
    }


def stem_of(name: str, titles: set[str]) -> str:
    """Its words but for the filler. Here a number counts, as in student-1."""
    return "".join(w for w in words_in(name) if w.isdecimal() or bare(w, titles))


def contents(file: File) -> str:
    """Ties an answer to this very file. The letter keeps it text in a spreadsheet."""
    return f"c{file.digest[:8]}"


def ask(doubts: Doubts, who: Path, roster: Roster | None) -> str:
    """Add the files to `who`, for the teacher to fill in, and say so."""
    columns = ["file", "student", "contents"]
    earlier = read_records(who, "file") if who.exists() else []
    rows = [[row.get(column, "") for column in columns] for row in earlier]
    asked = [[file.name, "", contents(file)] for file in doubts]
    write(who, as_spreadsheet([columns, *rows, *(r for r in asked if r not in rows)]))
    lines = [f"  {file.name} {doubt}" for file, doubt in doubts.items()]
    return "\n".join([
        "nothing was graded, because it is not clear whose these files are:",
        *lines[:30],
        *[f"  and {len(lines) - 30} more"] * (len(lines) > 30),
        f"Type each one's student, or - to leave it out, in {who}"
        + ("." if roster else ", or give a class list with --roster FILE."),
        "Then repeat the command.",
    ])  # fmt: skip
