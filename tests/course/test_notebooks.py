import re
import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from tests.support.app import ROOT
from tests.support.mail import reading, step

NOTEBOOKS = sorted(path.name for path in (ROOT / "course").glob("*.ipynb"))
SWITCH = "llm = None"


@pytest.fixture
def run(tmp_path, monkeypatch):
    shutil.copy(ROOT / "course" / "classroom.py", tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("STEWARD_WORKSPACE", str(tmp_path / "real"))

    def run(cells):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code, metadata=it) for code, it in cells])
        NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
        assert not (tmp_path / "real").exists()
        return notebook.cells

    return run


def cells_of(name):
    return nbformat.read(ROOT / "course" / name, as_version=4).cells


def tag(cell):
    return next(iter(cell.metadata.get("tags", [])), "")


def test_there_are_five_without_stored_output():
    assert len(NOTEBOOKS) == 5
    assert not any(cell.get("outputs") for name in NOTEBOOKS for cell in cells_of(name))


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_cell_runs_twice_with_no_key_and_each_check_fails_until_it_is_solved(name, run):
    cells = []
    for cell in cells_of(name):
        if tag(cell) == "solution":
            check = cells[-1][0]
            cells += [(re.search(r"```python\n(.*)```", cell.source, re.S)[1], {}), (check, {"tags": ["solved"]})]
        elif tag(cell) == "check":
            cells.append((cell.source, {"tags": ["raises-exception"]}))
        elif cell.cell_type == "code":
            cells += [(cell.source, {})] * 2
    done = run(cells)
    unsolved = [cell.outputs[-1].get("ename") for cell in done if tag(cell) == "raises-exception"]
    assert unsolved == ["AssertionError"] * 2
    assert ["Solved." in str(cell.outputs) for cell in done if tag(cell) == "solved"] == [True] * 2


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if "if llm:" in str(cells_of(name))])
def test_one_line_turns_on_the_steps_that_need_a_model(name, run, model_server):
    model_server.script("MailReading", reading())
    model_server.script("NextStep", step("write_email", content="Hi Jo, yes. Kim"))
    model_server.script("Sorted", {"reason": "A sale.", "classification": "ignore"})
    model_server.script("Politeness", {"reason": "It is curt.", "is_polite": False}, {"reason": "", "is_polite": True})
    model_server.script("Edit", {"add": ["Be brief."], "remove": []})
    model_server.script("text", "def total() -> int:\n    return 1")
    model_server.script_all({})
    line = f'llm = init_chat_model("openai:scripted", base_url="{model_server.url}", api_key="none")'
    lesson = [cell.source for cell in cells_of(name) if cell.cell_type == "code" and not tag(cell)]
    assert "".join(lesson).count(SWITCH) == 1
    done = run([(code.replace(SWITCH, line), {}) for code in lesson])
    assert "kipped" not in str([cell.outputs for cell in done])
    assert model_server.requests
