import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import udapi
from hard_cases import load
from support import COUPLE, COURT, NEWS, TALK

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def feed(tmp_path):
    path = tmp_path / "feed.jsonl"
    path.write_text(
        "".join(json.dumps({"key": key, "text": text}) + "\n" for key, text in [("=1+1", COURT), (2, COUPLE)])
    )
    return path


def test_json_has_offsets_into_the_untouched_text(corefru, tmp_path):
    text = "  " + NEWS.replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(text.encode("utf-8-sig"))
    status, output, _ = corefru("annotate", tmp_path / "a.txt")
    record = json.loads(output)
    stretches = [own for person in record["persons"] for own in person["mentions"] + person["pronouns"]]
    stretches += [head for link in record["pronouns"] for head in [link, *link["antecedents"]]]
    assert (status, record["format_version"], [person["name"] for person in record["persons"]]) == (
        0,
        1,
        ["Анна Сергеевна Орлова", "Игорь Ветлугин"],
    )
    assert len(stretches) > 10 and all(text[own["start"] : own["end"]] == own["text"] for own in stretches)


def test_csv_of_persons(corefru, feed, tmp_path):
    assert corefru("annotate", feed, "--id-field", "key", "-o", tmp_path / "out.csv")[0] == 0
    data = (tmp_path / "out.csv").read_bytes()
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbfdocument,")
    assert [(row["document"], row["name"], row["mentions"], row["pronouns"]) for row in rows] == [
        ("'=1+1", "Анна Орлова", "2", "1"),
        ("2", "Игорь Назаров", "1", "0"),
        ("2", "Елена Суркова", "1", "0"),
    ]


def test_csv_of_mentions(corefru, feed):
    rows = list(
        csv.DictReader(
            io.StringIO(corefru("annotate", feed, "--format", "mentions-csv", "--delimiter", ";")[1]), delimiter=";"
        )
    )
    assert [(row["kind"], row["text"], row["normal"]) for row in rows[:3]] == [
        ("name", "Анну Орлову", "Анна Орлова"),
        ("pronoun", "Она", ""),
        ("name", "Орловой", "Орлова"),
    ]


def test_csv_of_quotations(corefru, folder):
    text = TALK + "\n«=1+1 уже не считаем», — сказал прохожий."
    (folder / "talk.txt").write_text(text, "utf-8")
    rows = list(csv.DictReader(io.StringIO(corefru("annotate", "talk.txt", "--format", "quotes-csv")[1])))
    assert [(row["speaker"], row["source"], row["kind"], row["text"]) for row in rows] == [
        ("Олег Рогов", "он", "direct", "Анна, ты взяла мой зонт?"),
        ("Анна Котова", "она", "direct", "Взяла"),
        ("Олег Рогов", "", "direct", "Так верни его."),
        ("Анна Котова", "Котова", "reported", "зонт сломан"),
        ("", "прохожий", "direct", "'=1+1 уже не считаем"),
    ]
    assert text[int(rows[0]["start"]) : int(rows[0]["end"])] == "Анна, — спросил он, — ты взяла мой зонт?"
    assert (float(rows[0]["score"]) > 0.8, rows[-1]["score"]) == (True, "")


def test_quotations_are_counted_unless_they_are_turned_off(corefru, folder):
    (folder / "talk.txt").write_text(TALK, "utf-8")
    record, without = (json.loads(corefru("annotate", "talk.txt", *options)[1]) for options in ((), ["--no-quotes"]))
    assert [(quote["speaker"], quote["addressees"]) for quote in record["quotes"][:2]] == [
        ("P1", ["P2"]),
        ("P2", ["P1"]),
    ]
    assert ([person["quotes"] for person in record["persons"]], without["quotes"]) == ([2, 2], [])
    rows = csv.DictReader(io.StringIO(corefru("annotate", "talk.txt", "--format", "csv")[1]))
    assert [row["quotes"] for row in rows] == ["2", "2"]
    status, _, errors = corefru("annotate", "talk.txt", "--no-quotes", "--format", "quotes-csv")
    assert status == 1 and "needs quote_speakers" in errors


def test_udapi_reads_the_conllu_back(corefru, feed, tmp_path):
    assert corefru("annotate", feed, "-o", tmp_path / "out.conllu")[0] == 0
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    chains = [[" ".join(word.form for word in mention.words) for mention in entity.mentions] for entity in entities]
    assert chains == [["Анну Орлову", "Она", "Орловой"], ["Игорь Назаров"], ["Елена Суркова"], ["Они"]]
    assert entities[3].split_ante == entities[1:3]
    assert (tmp_path / "out.conllu").read_text("utf-8").count("SplitAnte") == 1


def test_conllu_is_valid_and_has_the_heads_of_mentions(corefru, folder):
    cases = load("markup.jsonl") + load("hard_cases.jsonl")
    texts = ["", NEWS, "Мы купили старую дачу. Она стоит у реки.", *(case["text"] for case in cases)]
    (folder / "my feed.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    assert corefru("annotate", "my feed.jsonl", "-o", "out.conllu")[0] == 0
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ru", "--level", "2", "--coref", "out.conllu"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    heads = {
        " ".join(word.form for word in own.words): own.head.form for own in udapi.Document("out.conllu").coref_mentions
    }
    assert heads["старую дачу"] == "дачу"


@pytest.mark.parametrize("delimiter", [",", ";"])
@pytest.mark.parametrize("id", ["a;=1+1", "a,=1+1", 'a;"=1+1', "a\t@SUM(1)", "a\n-1+1", "+1;+2"])
def test_no_cell_is_a_formula_whatever_delimiter_opens_the_file(corefru, folder, id, delimiter):
    (folder / "a.jsonl").write_text(json.dumps({"id": id, "text": COURT}))
    output = corefru("annotate", "a.jsonl", "--id-field", "id", "--format", "csv", "--delimiter", delimiter)[1]
    assert output.startswith(f"\ufeffdocument{delimiter}")
    for opened_with in ",;\t":
        rows = list(csv.reader(io.StringIO(output), delimiter=opened_with))
        assert not any(cell.lstrip('"').startswith(tuple("=+-@")) for row in rows for cell in row)
    assert list(csv.reader(io.StringIO(output), delimiter=delimiter))[1][0].replace("'", "") == id


@pytest.mark.parametrize(
    "arguments",
    [
        "annotate -o out.docx",
        "annotate -o out.HTML",
        "annotate -o out.xlsx",
        "annotate -o out.jsonl.gz",
        "annotate --format jsonl -o out.csv",
        "annotate --save-text out.docx",
        "report -o out.pdf",
        "resolve -o out.csv",
    ],
)
def test_an_extension_of_another_format_is_refused(corefru, folder, arguments):
    status, _, errors = corefru(*arguments.split(), "--example")
    assert (status, list(folder.iterdir())) == (1, []) and "would not be a" in errors


@pytest.mark.parametrize("command", ["annotate", "resolve", "report", "evaluate"])
def test_help_fits_a_western_console(command):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(
        [sys.executable, "-m", "spacy_corefru", command, "--help"], env=environment, capture_output=True
    )
    assert result.returncode == 0 and b"--model" in result.stdout


def test_resolve_rewrites_quotations_when_told(corefru, folder):
    (folder / "a.txt").write_text(text := "Вошла Анна Орлова.\n— Она устала, — сказал судья.", "utf-8")
    assert corefru("resolve", "a.txt", "--threshold", "0")[1] == text
    assert corefru("resolve", "a.txt", "--threshold", "0", "--rewrite-quotations")[1] == text.replace(
        "Она", "Анна Орлова"
    )


def test_resolve_gives_text_for_one_text_and_json_for_several(corefru, feed, tmp_path):
    (tmp_path / "a.txt").write_bytes("Вошла Анна Орлова.\r\nОна села.".encode("cp1251"))
    assert corefru("resolve", tmp_path / "a.txt")[:2] == (0, "Вошла Анна Орлова.\r\nАнна Орлова села.")
    first, second = map(json.loads, corefru("resolve", feed, "--threshold", "0.5")[1].splitlines())
    assert first["text"] == COURT.replace("Она", "Анна Орлова")
    assert [edit["text"] for edit in second["edits"]] == ["Игорь Назаров и Елена Суркова"]


def test_evaluate_scores_own_files(corefru, tmp_path):
    (tmp_path / "good.json").write_text(json.dumps({"text": COURT, "entities": [[[13, 24], [26, 29]]]}))
    (tmp_path / "wrong.json").write_text(json.dumps({"text": COURT, "entities": [[[0, 3], [26, 29]]]}))
    (tmp_path / "broken.json").write_text(json.dumps({"text": COURT, "entities": [[[13, 999]]]}))
    status, output, errors = corefru("evaluate", tmp_path)
    assert (status, json.loads(output)["personal"]["f"]) == (1, 0.5)
    assert "broken.json: the mention [13, 999]" in errors
