import nbformat
from nbclient import NotebookClient


def test_an_error_after_stopped_training_says_to_train_again():
    training = "losses = fit()\nlosses"
    sources = [
        "import digitbook.widgets\nlosses",
        "def fit(): raise KeyboardInterrupt",
        training,
        "losses",
        "def fit(): return []",
        training,
        "losses[0]",
    ]
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, sources)]
    )
    NotebookClient(notebook, allow_errors=True).execute()
    said = ["".join(o.get("text", "") for o in cell.outputs) for cell in notebook.cells]
    assert "losses = fit()\n\nTo train again" in said.pop(3)
    assert not any("train again" in text for text in said)
