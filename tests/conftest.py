import pytest
from support import ALL, COMPONENTS, pipeline

from spacy_corefru.cli.main import main


@pytest.fixture(scope="session")
def nlp():
    return pipeline()


@pytest.fixture
def corefru(capfdbinary):
    """Runs the command line in this process, and gives its status, output and errors."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        output, errors = capfdbinary.readouterr()
        return status, output.decode(), errors.decode()

    return run


@pytest.fixture(scope="session")
def full():
    return pipeline(*COMPONENTS, "noun_coref")


@pytest.fixture(scope="session")
def whole():
    return pipeline(*ALL)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path
