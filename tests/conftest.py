import csv

import pytest
from support import ALL, COMPONENTS, MARKUP, pipeline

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


@pytest.fixture
def write_listed(corefru, tmp_path):
    """Writes a text whose first two names are one person of a list, whose third is not on it, and whose fourth is."""
    rows = [["id", "name", "aliases", "отдел"], [f"={MARKUP}", "Анна Орлова", "Мария Зотова", MARKUP]]
    with open(tmp_path / "list.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([*rows, ["absent", "Глеб Панов"], ["7", "Игорь Ветлугин"]])
    text = "Пришли Анна Орлова и Мария Зотова. Игорь Ветлугин ушёл. Пётр Сомов заявил, что суд окончен."
    (tmp_path / "a.txt").write_text(text, "utf-8")

    def write(command, format, only_listed):
        options = ["--format", format] * (command == "annotate") + ["--only-listed"] * only_listed
        return corefru(command, tmp_path / "a.txt", "--people", tmp_path / "list.csv", *options)[1]

    return write
