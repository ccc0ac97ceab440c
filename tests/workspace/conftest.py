from contextlib import ExitStack, closing

import pytest

from agent.storage.workspace import open_storage
from tests.support.postgres import run_postgres


@pytest.fixture(scope="session")
def postgres():
    with run_postgres() as server:
        yield server


@pytest.fixture
def new_workspace(request, tmp_path_factory):
    """Gives the `workspace` setting for an unused store of a kind."""
    kinds = {
        "memory": lambda: "",
        "sqlite": lambda: str(tmp_path_factory.mktemp("home") / "work space #1?"),
        "postgres": lambda: request.getfixturevalue("postgres").new_database(),
    }
    return lambda kind: kinds[kind]()


@pytest.fixture(params=["sqlite", "postgres"])
def workspace(request, new_workspace):
    return new_workspace(request.param)


@pytest.fixture
def opened():
    """`open_storage`, closing everything at the end of the test."""
    with ExitStack() as stack:
        yield lambda workspace: stack.enter_context(closing(open_storage(workspace)))
