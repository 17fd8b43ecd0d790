"""run.py, with real environments, installing a tiny wheel from a folder."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    "pytest/__main__.py": "import os, mine\nprint(os.environ['OMP_NUM_THREADS'])\n",
    "pytest-0.dist-info/METADATA": "Metadata-Version: 2.1\nName: pytest\nVersion: 0\n",
    "pytest-0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
}


def run(book, **settings):
    environment = {k: v for k, v in os.environ.items() if not k.endswith("_THREADS")}
    return subprocess.run(
        [sys.executable, book / "run.py", "test"],
        env={**environment, "PIP_NO_INDEX": "1", **settings},
        capture_output=True,
        text=True,
    )


def libraries(book):
    return next(book.glob(".venv/**/site-packages"))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    book = tmp_path_factory.mktemp("first")
    shutil.copy(ROOT / "run.py", book)
    (book / "pyproject.toml").touch()
    (book / "requirements.txt").write_text("pytest-0-py3-none-any.whl")
    with zipfile.ZipFile(book / "pytest-0-py3-none-any.whl", "w") as wheel:
        for name, text in FILES.items():
            wheel.writestr(name, text)
        wheel.writestr("pytest-0.dist-info/RECORD", "\n".join(f"{n},," for n in FILES))
    (book / "src").mkdir()
    (book / "src/mine.py").touch()
    run(book)
    (libraries(book) / "mine.pth").write_text(str(book / "src"))  # as `pip -e` would
    return book


@pytest.fixture
def book(installed, tmp_path):
    return shutil.copytree(installed, tmp_path / "my book", symlinks=True)


def test_a_moved_folder_works_offline(book):
    (book / "pytest-0-py3-none-any.whl").unlink()
    (book / "src/mine.py").write_text("print('the moved source')")
    assert run(book).stdout.splitlines()[-2:] == ["the moved source", "1"]
    pip = next(book.glob(".venv/*/pip3*"))
    assert "my book" in subprocess.check_output([pip, "--version"], text=True)


def test_the_users_number_of_threads_wins(book):
    assert run(book, OMP_NUM_THREADS="3").stdout.splitlines()[-1] == "3"


@pytest.mark.parametrize("package", ["pytest", "pip"])
def test_an_install_that_was_cut_off_is_repaired(book, package):
    run(book)
    (book / ".venv/installed.txt").unlink()
    (libraries(book) / package / "__main__.py").unlink()
    next(libraries(book).glob(f"{package}-*/INSTALLER")).unlink()
    assert run(book).returncode == 0


def test_a_failed_update_loses_nothing(book):
    (book / "pytest-0-py3-none-any.whl").unlink()
    (book / "pyproject.toml").write_text("# changed")
    assert run(book).returncode
    (book / "pyproject.toml").write_text("")
    assert run(book).returncode == 0
