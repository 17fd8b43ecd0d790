"""The class list: Canvas's gradebook, Moodle's grading worksheet, or a plain list."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from .platforms import Label
from .tables import has_heading, read_table

HEADINGS = {
    "name", "names", "student", "students", "id", "studentid", "username", "login",
    "email", "firstname", "lastname", "fullname", "surname", "identifier",
}  # fmt: skip


class Person(NamedTuple):
    name: str  # for the gradebook's `student` column
    id: str = ""  # on the platform, as in "canvas 1001"


class Entry(NamedTuple):
    person: Person
    aliases: set[str]  # names, numbers and addresses, as `plain` gives them
    distinctive: set[str]  # numbers and addresses, which count within a longer text
    row: list[str]


@dataclass
class Roster:
    rows: list[list[str]]

    @cached_property
    def platform(self) -> str:
        header, *rows = self.rows
        if "ID" in header[1:3] and "Section" in header:
            return "canvas"
        has_numbers = all(re.fullmatch(r"\D+ ?\d+", row[0]) for row in rows)
        return "moodle" if len(header) >= 7 and rows and has_numbers else ""

    @cached_property
    def entries(self) -> list[Entry]:
        header, *rows = self.rows
        if self.platform == "canvas":
            at, end = header.index("ID"), header.index("Section")
            named = [
                (", ".join(r[:at]), r[at], r[at:end], r)
                for r in rows
                if r[at] and r[0] != "Student, Test"
            ]
        elif self.platform == "moodle":
            emails = [[cell for cell in row[2:5] if "@" in cell] for row in rows]
            numbers = [re.sub(r"\D", "", row[0]) for row in rows]
            is_blind = len({row[1] for row in rows}) < len(rows) / 2  # no names column
            names = [re.sub(r" ?\d", "", r[0]) if is_blind else r[1] for r in rows]
            named = list(zip(names, numbers, emails, rows))
        else:
            rows = rows if has_heading(header, HEADINGS) else self.rows
            named = [(", ".join(filter(None, row[:3])), "", row, row) for row in rows]
        return [
            Entry(
                Person(f"{name}_{id}", f"{self.platform} {id}") if id else Person(name),
                *aliases_of(name, [*others, f"{name}_{id}"]),
                row,
            )
            for name, id, others, row in named
        ]

    def with_label(self, label: Label) -> list[Person]:
        """A Moodle number may be a team's, so there the name must agree as well."""
        return [
            entry.person
            for entry in self.entries
            if entry.person.id == f"{label.platform} {label.id}"
            and (
                label.platform == "canvas"
                or any(plain(label.name).endswith(alias) for alias in entry.aliases)
            )
        ]

    def called(self, texts: list[str]) -> list[Person]:
        """Everyone whom one of these texts names, or holds the number or address of."""
        whole, runs = {plain(text) for text in texts}, runs_of_words(texts)
        matches = []
        for key in *whole, *runs:
            found = [
                entry.person
                for entry in self.entries
                if key in (entry.aliases if key in whole else entry.distinctive)
            ]
            matches.append(found)
        # A namesake's name, or a section's, counts only if nothing is more particular.
        alone = [found for found in matches if len(found) == 1]
        return sorted({person for found in alone or matches for person in found})


def read_roster(path: Path) -> Roster:
    roster = Roster(read_table(path, HEADINGS) or [[]])
    names = [entry.person.name for entry in roster.entries if entry.person.name]
    if not names:
        raise ValueError(f"{path} lists no students")
    if twice := sorted({name for name in names if names.count(name) > 1}):
        raise ValueError(
            f"{path} lists {', '.join(twice)} twice; add a column that tells them apart"
        )
    return roster


def aliases_of(name: str, others: list[str]) -> tuple[set[str], set[str]]:
    names = [name, " ".join(others[:2]), *others]
    turned = {  # with the surname first, or last
        "".join(words[n:] + words[:n])
        for words in map(words_in, names)
        if len(words) > 1 or words == words_in(name)
        for n in range(len(words))
    }
    rest = {
        plain(text) for other in others for text in (other, other.partition("@")[0])
    }
    addresses = {plain(other) for other in others if "@" in other}
    numbers = {text for text in rest if re.search(r"\d{3}|\D\d", text)}
    return turned | rest - {""}, numbers | addresses


def words_in(text: str) -> list[str]:
    """In lower case, and without Latin accents, which file names often lose."""
    text = re.sub("[\u0300-\u036f]", "", normalize("NFKD", text.casefold()))
    return [word for word in re.split(r"[\x00-/:-@\[-`{-\x7f]+", text) if word]


def plain(text: str) -> str:
    return "".join(words_in(text))


def runs_of_words(texts: list[str]) -> set[str]:
    return {
        "".join(words[start:end])
        for words in map(words_in, texts)
        for start in range(len(words))
        for end in range(start + 1, len(words) + 1)
    }
