"""One list of people across documents."""

import csv
import io
import json
import random

import pytest
from support import pipeline

from spacy_corefru import collect_people, load, write_people
from spacy_corefru.document.appearances import read_appearances
from spacy_corefru.learning.linking import Labelled, fit_linker
from spacy_corefru.persons.clustering import judge_by
from spacy_corefru.persons.collection import collect
from spacy_corefru.persons.known import KnownPeople

FEED = [
    "Министр обороны Сергей Иванов прибыл в Омск. Иванов осмотрел завод.",
    "Министр обороны Сергей Иванов отчитался перед сенаторами.",
    "Хоккеист Сергей Иванов забросил две шайбы.",
    "Вчера Иванов опоздал на поезд.",
    "Выставку открыла Наталья Ветлугина.",
    "Директор музея Наталия Ветлугина дала интервью Олегу Рогову.",
    "Свидетель ФИО1 в суд не явился. Мария промолчала.",
    "Истец ФИО1 просил взыскать долг. Мария уехала домой.",
]


@pytest.fixture(scope="module")
def names():
    return pipeline("person_mentions", "name_coref")


def write_feed(folder, texts, name="feed.jsonl"):
    (folder / name).write_text(
        "".join(json.dumps({"url": f"u{i}", "text": text}) + "\n" for i, text in enumerate(texts))
    )
    return name


def table(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Выставку открыла Наталья Ветлугина.", "Наталия Ветлугина дала интервью."),
        ("Выставку открыла Наталья Иванова.", "Наталия Иванова дала интервью."),
        ("Директор музея Анна Орлова ушла в отпуск.", "Анна Орлова вернулась на работу."),
        ("Тереза Мэй ушла в отставку.", "В Лондон вернулась Тереза Мей."),
        ("Губернатор Олег Рогов открыл школу.", "Сенатор Олег Рогов внёс законопроект."),
        ("Губернатор Олег Рогов открыл школу.", "Губернатор Рогов ушёл в отпуск."),
        ("Приз получил Глеб Ильич Рощин.", "Жюри поздравило Глеба Рощина."),
        ("Город основал Пётр I.", "Флот строили при Петре I."),
    ],
)
def test_one_person_in_two_documents(names, one, other):
    (person,) = collect_people(names, [one, other]).people
    assert person.documents == 2


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Губернатор Олег Рогов открыл школу.", "Хирург Олег Рогов провёл операцию."),
        ("Выступил Сергей Иванов.", "Вчера Иванов опоздал на поезд."),
        ("Выступил Игорь Ветлугин.", "Вчера Ветлугин опоздал на поезд."),
        ("Вчера Иванов опоздал на поезд.", "Утром Иванов купил хлеб."),
        ("Губернатор Олег Рогов открыл школу.", "Губернатор Глеб Рогов открыл мост."),
        ("Выступил Олег Ильич Рогов.", "Выступил Олег Петрович Рогов."),
        ("Выступил Олег Петров.", "Выступил Олег Ветров."),
        ("Выступил Джон Смайлс.", "Выступил Джон Смайлс-младший."),
        ("Истец ФИО1 просил взыскать долг.", "Истец ФИО1 в суд не явился."),
        ("Школьник Егор Д. нашёл клад.", "Школьник Егор Д. пропал в лесу."),
        ("Утром Мария уехала домой.", "Вечером Мария испекла пирог."),
    ],
)
def test_two_people_in_two_documents(names, one, other):
    assert [person.documents for person in collect_people(names, [one, other]).people] == [1, 1]


def test_a_namesake_stays_apart_from_someone_who_is_often_in_the_news(names):
    texts = [f"Министр Сергей Иванов посетил {number} школ." for number in range(5, 35)]
    ids = collect_people(names, [*texts, "Хоккеист Сергей Иванов забросил две шайбы.", "Вчера Иванов проспал."]).ids
    assert ids == [["ivanov_sergei"]] * 30 + [["ivanov_sergei_2"], ["ivanov"]]


def test_the_order_of_documents_changes_nothing(names):
    expected = collect_people(names, FEED)
    for seed in range(3):
        order = random.Random(seed).sample(range(len(FEED)), len(FEED))
        shuffled = collect_people(names, [FEED[i] for i in order])
        assert (shuffled.people, shuffled.ids) == (expected.people, [expected.ids[i] for i in order])


def test_the_table(corefru, folder):
    status, output, _ = corefru("people", write_feed(folder, FEED))
    first = table(output)[0]
    assert status == 0 and first.pop("corefru_key")
    assert first == {
        **{"id": "ivanov_sergei", "name": "Сергей Иванов", "last": "Иванов", "first": "Сергей", "patronymic": ""},
        **{"gender": "masc", "aliases": "", "ignore": "", "spellings": "Сергей Иванов, Иванов"},
        **{"titles": "министр обороны", "named_with": "", "documents": "2", "mentions": "3", "quotes": "0"},
    }
    write_people(collect_people(load(), FEED), folder / "python.csv")
    assert (folder / "python.csv").read_bytes().decode() == output == corefru("people", "feed.jsonl", "--jobs", 2)[1]


def test_mentions_have_the_ids_of_the_collection(corefru, folder):
    rows = table(corefru("people", write_feed(folder, FEED[:4]), "--id-field", "url", "--format", "mentions-csv")[1])
    assert [(row["document"], row["person"], row["text"]) for row in rows if row["kind"] == "name"] == [
        ("u0", "ivanov_sergei", "Сергей Иванов"),
        ("u0", "ivanov_sergei", "Иванов"),
        ("u1", "ivanov_sergei", "Сергей Иванов"),
        ("u2", "ivanov_sergei_2", "Сергей Иванов"),
        ("u3", "ivanov", "Иванов"),
    ]


def test_a_second_run_with_the_list_changes_nothing(corefru, folder):
    feed = write_feed(folder, FEED)
    corefru("people", feed, "-o", "first.csv")
    corefru("people", feed, "--people", "first.csv", "-o", "second.csv")
    assert (folder / "first.csv").read_bytes() == (folder / "second.csv").read_bytes()
    mentions = ("people", feed, "--format", "mentions-csv")
    assert corefru(*mentions) == corefru(*mentions, "--people", "first.csv")


def test_the_next_day_keeps_ids_and_edits_and_adds_people(corefru, folder):
    rows = table(corefru("people", write_feed(folder, FEED))[1])
    for row in rows:
        row["Телефон"] = "+7 900" if row["id"] == "rogov_oleg" else ""
        row |= {"id": "007", "name": "Олег Ильич Рогов"} if row["id"] == "rogov_oleg" else {}
    with open("people.csv", "w", encoding="cp1251", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0])[::-1], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    today = ["Нападающий Сергей Иванов получил травму.", "Олег Рогов позвонил Анне Котовой.", "Утром Иванов проспал."]
    corefru("people", write_feed(folder, today, "today.jsonl"), "--people", "people.csv", "-o", "updated.csv")
    updated = table((folder / "updated.csv").read_bytes().decode())
    assert [(row["id"], row["name"]) for row in updated[: len(rows)]] == [(row["id"], row["name"]) for row in rows]
    named = {row["id"]: row for row in updated if row["documents"] != "0"}
    assert set(named) == {"ivanov_sergei_2", "007", "kotova_anna", "ivanov_2"}
    assert (named["007"]["Телефон"], named["ivanov_sergei_2"]["titles"]) == ("'+7 900", "хоккеист; нападающий")
    hits = corefru("annotate", "today.jsonl", "--people", "updated.csv", "--only-listed")[1].splitlines()
    assert json.loads(hits[1])["persons"][0]["listed"] == {"Телефон": "+7 900"}


def test_correcting_a_row_leaves_a_namesake_their_own(corefru, folder):
    feed = write_feed(folder, FEED[:3])
    (folder / "list.csv").write_text(corefru("people", feed)[1].replace("Сергей,,", "Сергей,Борисович,", 1), "utf-8")
    today = write_feed(folder, [*FEED[:3], "Хоккеист Сергей Иванов завершил карьеру."], "today.jsonl")
    rows = table(corefru("people", today, "--people", "list.csv")[1])
    assert [(row["patronymic"], row["documents"]) for row in rows] == [("Борисович", "2"), ("", "2")]


def test_the_list_is_never_written_over(corefru, folder):
    (folder / "list.csv").write_text("name,documents\nОлег Рогов,паспорт\n", "utf-8")
    command = ("people", write_feed(folder, FEED), "--people", "list.csv", "-o")
    assert "is one of the inputs" in corefru(*command, "list.csv")[2]
    assert "rename it" in corefru(*command, "new.csv")[2] and not (folder / "new.csv").exists()


def test_fitting_learns_what_the_collection_shows(names):
    """Here a title and a surname are one person in both texts, and a bare surname is someone else."""
    surnames = ("Рогов", "Сомов", "Ершов", "Зуев", "Рощин", "Гранин", "Лунин", "Ветлугин")
    patterns = ("Губернатор Олег {} открыл школу.", "Губернатор {} ушёл в отпуск.", "Вчера {} опоздал на поезд.")
    documents = [read_appearances(names(pattern.format(surname))) for surname in surnames for pattern in patterns]
    labels = [f"{surname} {is_stranger}" for surname in surnames for is_stranger in (False, False, True)]
    linker = fit_linker([Labelled(own, label) for (own,), label in zip(documents[:-3], labels, strict=False)])
    ids = collect(documents[-3:], KnownPeople(), judge_by(linker)).ids
    assert ids == [["vetlugin_oleg"], ["vetlugin_oleg"], ["vetlugin"]]
