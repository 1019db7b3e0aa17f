"""The examples in the README and the docs are run, and must print what the comments under them say."""

import csv
import json
import re
import shlex
import subprocess
import sys

import pytest
import spacy
from support import COURT, ROOT, pipeline

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCKS = [
    (page.name, block)
    for page in PAGES
    for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


@pytest.mark.parametrize("block", [pytest.param(block, id=name) for name, block in BLOCKS if "# > " in block])
def test_python_examples(block, capsys):
    exec(block, {"nlp": pipeline()})
    assert capsys.readouterr().out.splitlines() == re.findall(r"# > (.*)", block)


def test_the_first_command_of_the_readme(corefru):
    command = re.search(r"pip install \. && corefru (.*)", PAGES[0].read_text("utf-8"))[1]
    status, output, _ = corefru(*shlex.split(command, comments=True))
    persons = {person["name"]: [own["text"] for own in person["pronouns"]] for person in json.loads(output)["persons"]}
    assert (status, persons) == (0, {"Анна Сергеевна Орлова": ["Её", "она"], "Игорь Ветлугин": ["его"]})


def test_the_docs_show_the_weights_that_ship():
    weights = pipeline("name_coref", name_coref={"method": "published"}).get_pipe("name_coref").weights
    page = (ROOT / "docs" / "published-methods.md").read_text("utf-8")
    shown = {name: float(value) for name, value in re.findall(r"\| `([a-z: ]+)` \| ([+-][\d.]+) \|", page)}
    assert shown == {name: round(value, 2) for name, value in weights.items() if round(value, 2)}


def test_links_between_pages_hold():
    targets = [
        page.parent / link for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert targets and [target for target in targets if not target.exists()] == []


def run_python(*arguments):
    return subprocess.run(
        [sys.executable, *map(str, arguments)], cwd=ROOT, check=True, capture_output=True, encoding="utf-8"
    ).stdout


def test_most_mentioned():
    lines = run_python("examples/most_mentioned.py", "examples/feed.jsonl").splitlines()
    assert (len(lines), lines[0]) == (3, "Анна Орлова: 3 mentions in 2 articles")


def test_the_worked_examples_of_lists(corefru, folder):
    page = (ROOT / "docs" / "people.md").read_text("utf-8")
    (folder / "examples").symlink_to(ROOT / "examples")

    def run(start):
        assert corefru(*shlex.split(re.search(rf"^corefru ({start}.*)", page, re.MULTILINE)[1]))[0] == 0

    def read(name, *columns):
        with open(name, encoding="utf-8-sig", newline="") as file:
            return [tuple(row[column] for column in columns) for row in csv.DictReader(file)]

    run("annotate examples/feed")
    assert read("hits.csv", "document", "person", "Клиент") == [("1", "17", "Музей"), ("2", "17", "Музей")]
    run("people examples/story")
    assert read("cast.csv", "spellings") == [("Пётр Гранин, Пётр, Гранин",), ("Кити",)]
    with open("cast.csv", "a", encoding="utf-8") as file:
        file.write(",Пётр\n")
    run("annotate examples/story")
    assert read("persons.csv", "name", "mentions") == [("Пётр Гранин", "2"), ("Пётр", "1"), ("Кити", "1")]


def test_retrieval_chunks():
    chunks = [
        json.loads(line)
        for line in run_python("examples/retrieval_chunks.py", "spacy_corefru/example.txt").splitlines()
    ]
    assert chunks[2]["people"] == ["Игорь Ветлугин", "Анна Сергеевна Орлова"]
    assert "По словам Игоря Ветлугина" in chunks[2]["text"]


@pytest.mark.parametrize("weights", ["default", "open"])
def test_retraining_on_own_files(corefru, tmp_path, weights):
    """These files say that «Она» is the panel, not Orlova, and the retrained pipeline comes to agree."""
    (tmp_path / "gold").mkdir()
    text = COURT.replace("Суд оправдал", "Коллегия оправдала")
    pronoun = text.index("Она")
    (tmp_path / "gold" / "a.json").write_text(
        json.dumps({"text": text, "entities": [[[0, 8], [pronoun, pronoun + 3]]]})
    )
    paths = ["--paths.train", tmp_path / "gold", "--paths.dev", tmp_path / "gold", "--vars.weights", weights]
    run_python("-m", "spacy", "train", "configs/own_data.cfg", "-o", tmp_path, *paths, "--training.max_steps", 50)
    model = ["--model", tmp_path / "model-best"]
    before, after = (
        json.loads(corefru("evaluate", tmp_path / "gold", *options)[1])["personal"]["f"]
        for options in (["--weights", weights], model)
    )
    assert (before, after) == (0, 1)
    assert spacy.load(tmp_path / "model-best").get_pipe("person_mentions").weight_set == weights
