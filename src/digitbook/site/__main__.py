"""The `jupyter-book` command, for `python -m`, which works wherever .venv is moved."""

from jupyter_book.cli.main import main

main(prog_name="jupyter-book")
