"""The rules in docs/development.md about which folder may import which."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

import pytest

from digitbook.site.cache import PACKAGE, TOOLS

ORDER = [
    {"arrays", "files", "listings"},
    {"fast"},
    {"data"},
    {"nn"},
    {"training"},
    {"boltzmann"},
    {"__init__"},
    {"plots", "widgets"},
    {name.removesuffix(".py") for name in TOOLS},
]
RANK = {name: rank for rank, names in enumerate(ORDER) for name in names}


def test_a_folder_imports_only_from_those_before_it():
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                name = "." * node.level + (node.module or "")
                _, folder, *_ = resolve_name(name, ".".join(parts[:-1])).split(".")
                assert RANK[folder] <= RANK[parts[1]], f"{path} imports {name}"


@pytest.mark.parametrize("tool", sorted(ORDER[-1]))
def test_no_chapter_imports_a_tool_that_the_cache_overlooks(tool):
    for path in Path(__file__).parents[1].glob("book/*.ipynb"):
        pattern = rf'digitbook(\.| import [\w, ]*){tool}\b|"    {tool},\\n"'
        assert not re.search(pattern, path.read_text("utf-8")), path
