import pytest
from browser import browser, page  # noqa: F401
from playwright.sync_api import expect
from projects import Study, Tab, add, client, serving, story

from signloci.workbench.server import Server
from signloci.workbench.store import Project

expect.set_options(timeout=20_000)


@pytest.fixture
def empty(tmp_path):
    with Project(tmp_path / "study.signloci", create=True) as project:
        yield project


@pytest.fixture
def project(empty):
    """With the invented story as transcript 1."""
    add(empty, story())
    return empty


@pytest.fixture
def study(tmp_path):
    with Study(tmp_path / "real.signloci") as study:
        yield study


@pytest.fixture
def server(project):
    with serving(project) as server:
        yield server


@pytest.fixture
def http(server, project):
    with client(server.address, project) as http:
        yield http


@pytest.fixture
def tab(http):
    """Ana's, on the story."""
    return Tab(http)


@pytest.fixture
def serve(cli, empty, monkeypatch):
    """Run `signloci serve` on the project up to the moment that it listens. Gives what it said."""

    def serve(*arguments, project=empty):
        with monkeypatch.context() as patch:
            patch.setattr(Server, "run", lambda server: server._socket.close())
            result = cli("serve", project.database.path, *arguments, "--port", 0)
        assert result.exit_code == 0, result.stderr
        return result.stderr

    return serve
