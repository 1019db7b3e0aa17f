import csv
import io
import json

import pytest
import udapi
from support import COUPLE, COURT, NEWS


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


def test_udapi_reads_the_conllu_back(corefru, feed, tmp_path):
    assert corefru("annotate", feed, "-o", tmp_path / "out.conllu")[0] == 0
    entities = udapi.Document(str(tmp_path / "out.conllu")).coref_entities
    chains = [[" ".join(word.form for word in mention.words) for mention in entity.mentions] for entity in entities]
    assert chains == [["Анну Орлову", "Она", "Орловой"], ["Игорь Назаров"], ["Елена Суркова"], ["Они"]]
    assert entities[3].split_ante == entities[1:3]
    assert (tmp_path / "out.conllu").read_text("utf-8").count("SplitAnte") == 1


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
