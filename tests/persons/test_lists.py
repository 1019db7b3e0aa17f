"""The user's list of people: how it is read, and how it is obeyed."""

import csv
import io
import json

import pytest
import spacy
from openpyxl import Workbook
from spacy.tokens import DocBin
from support import cast, pipeline

from spacy_corefru import load

NEWS = "Награду получил Егор Дёмин. Егора Дёмина поздравила Анна Котова, а Олег Рогов сказал: «Молодец»."


def listed(folder, content):
    (folder / "list.csv").write_text(content, "utf-8")
    return pipeline(name_coref={"known_people": "list.csv"})


def hits(corefru, folder, name):
    (folder / "news.txt").write_text(NEWS, "utf-8")
    status, output, errors = corefru("annotate", "news.txt", "--people", name, "--only-listed", "--no-nouns")
    assert (status, errors) == (0, "")
    return [(own["id"], own["last"], own["listed"]) for own in json.loads(output)["persons"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize(
    "content",
    [
        "id,name,Отдел\n7,Егор Дёмин,сбыт\n8,Глеб Рощин,склад\n",
        "Список\r\n\r\nОтдел;Ф.И.О.;ID\r\nсбыт;Дёмин Егор Ильич;7\r\n;;\r\nсклад;Рощин Глеб;8",
        "id\tФамилия\tИмя\tОтчество\tПол\tОтдел\n7\tДемин \tЕгор\t-\tМ\tсбыт\n8\tРощина\tАнна\t\tж\tсклад\n",
        'ID, Name, Отдел\n7, "Дёмин, Егор", сбыт\nID, Name, Отдел\n8, Глеб Рощин\n',
        "id;name;surname;Отдел;;\n7;Егор;Дёмин;сбыт;;\n",
        "id;ФИО;Отдел\r7;Дёмин\xa0Е.И.;сбыт\r8;Рощин Г.И.;склад\r",
    ],
)
def test_a_list_as_people_save_it(corefru, folder, content, encoding):
    (folder / "list.csv").write_bytes(content.encode(encoding))
    ((id, last, cells),) = hits(corefru, folder, "list.csv")
    assert (id, last.replace("ё", "е"), cells) == ("7", "Демин", {"Отдел": "сбыт"})


def test_a_workbook(corefru, folder):
    book = Workbook()
    for row in (["Наблюдение"], [], [None, "ФИО", "id"], [None, "ДЁМИН ЕГОР", 7], [None, "Котова Анна", None]):
        book.active.append(row)
    book.create_sheet("Заметки").append(["ничего"])
    book.save("list.xlsx")
    assert hits(corefru, folder, "list.xlsx") == [("7", "Дёмин", {}), ("kotova_anna", "Котова", {})]
    book.create_sheet("Ещё").append(["id", "Фамилия"])
    book.save("list.xlsx")
    assert (
        "list.xlsx:Ещё:1: this header is not the first" in corefru("annotate", "news.txt", "--people", "list.xlsx")[2]
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Егор Дёмин\nАнна Котова\n", "list.csv: no header"),
        ("name,ФИО\nЕгор Дёмин,Дёмин\n", "list.csv:1: the header has two columns"),
        ("id,name\n1,Егор Дёмин\n2,\n", "list.csv:3: it has no name"),
        ("id,name\n1,Егор Дёмин\n\n1,Анна Котова\n", "list.csv:4: the id '1' is also that of list.csv:2"),
        ("name,gender\nЕгор Дёмин,да\n", "list.csv:2: the gender 'да'"),
        ("name,ignore\nЕгор Дёмин,возможно\n", "list.csv:2: 'возможно' under ignore"),
        ("name,aliases\nЕгор Дёмин,Гоша,Жора\n", "list.csv:2: 3 cells under a header of 2"),
        ('id,name\n1,"Егор Дёмин\n2,Анна Котова\n', "list.csv:2: a quotation mark"),
        ("name\n???? ?????\n", "list.csv:2: its letters are garbled"),
        ("name\nЕгор Дёмин и Анна Котова\n", "list.csv:2: 'Егор Дёмин и Анна Котова' is several names"),
        ("name,last,first\nЕгор Дёмин,Котова,Анна\n", "list.csv:2: the name 'Егор Дёмин' does not agree"),
    ],
)
def test_a_bad_row_is_named(corefru, folder, content, message):
    (folder / "list.csv").write_text(content, "utf-8")
    status, output, errors = corefru("annotate", "--example", "--people", "list.csv")
    assert (status, output) == (1, "") and message in errors


@pytest.mark.parametrize(
    ("row", "text", "is_hit"),
    [
        ("Дёмин Егор Ильич", "Приз вручили Егору Демину.", True),
        ("Дёмин Егор Ильич", "Акт подписал Е. И. Дёмин.", True),
        ("Дёмин Егор Ильич", "Приз получил Егор Д., школьник.", False),
        ("Дёмин Егор Ильич", "Акт подписал Дёмин.", False),
        ("Дёмин Егор Ильич", "Акт подписал Егор Ильич.", False),
        ("Дёмин Егор Ильич", "Акт подписал Егор Петрович Дёмин.", False),
        ("Рогова Наталия", "Приз вручили Наташе Роговой.", True),
        ("Мэй Тереза", "В Лондон вернулась Тереза Мей.", True),
        ("Дэвид Камерон", "В отставку ушёл Дэвид Кэмерон.", True),
        ("Биньямин Нетаньяху", "С речью выступил Беньямин Нетаньяху.", True),
        ("Ким Чен Ын", "Об этом заявил Ким Чен Ын.", True),
        ("Марина Рогова", "Приз вручили Марьяне Роговой.", False),
        ("Анна Петрова-Водкина", "Приз вручили Анне Петровой.", False),
        ("Джон Смайлс", "С речью выступил Джон Смайлс-младший.", False),
        ("Шольц Олаф", "В Киев приехал Олаф Шольц.", True),
        ("Си Цзиньпин", "Посол передал письмо Си Цзиньпину.", True),
    ],
)
def test_what_is_a_hit(folder, row, text, is_hit):
    assert [person.id == "x" for person in listed(folder, f"id,name\nx,{row}\n")(text)._.persons] == [is_hit]


def test_two_rows_are_two_people(nlp, folder):
    text = "— Лев Ильич, вас ждут.\n— Иду, — отозвался Гранин.\n— Спасибо, Лев Ильич."
    assert list(cast(nlp(text))) == ["Лев Ильич Гранин"]
    assert list(cast(listed(folder, "name\nЛев Ильич\nГранин\n")(text))) == ["Лев Ильич", "Гранин"]


def test_aliases_join_and_the_row_gives_the_name(folder):
    nlp = listed(folder, 'name,aliases\nСтепан Аркадьевич Облонский,"Стива, Облонский"\n')
    doc = nlp("Облонский проснулся. Гриша Облонский плакал. Стиве было стыдно.")
    assert cast(doc) == {"Степан Аркадьевич Облонский": ["Облонский", "Стиве"], "Гриша Облонский": ["Гриша Облонский"]}


def test_an_ignored_row_is_no_person(folder):
    nlp = listed(folder, "name,ignore\nВладимир,да\nОлег Рогов,1\nАнна Котова,нет\n")
    doc = nlp("Владимир Гранин опоздал. Владимир уснул. Пришли Олег Рогов и Анна Котова. Рогов сел.")
    assert cast(doc) == {"Владимир Гранин": ["Владимир Гранин"], "Анна Котова": ["Анна Котова"]}


def test_spellings_are_evidence_and_not_orders(folder):
    nlp = listed(folder, 'id,name,spellings\nx,Сергей Иванов,"Сергей Иванов, Иванов"\n')
    assert [nlp(text)._.persons[0].id for text in ("Выступил Сергей Иванов.", "Вчера Иванов проспал.")] == ["x", "P1"]


def test_correcting_a_cast(corefru, folder):
    (folder / "book.txt").write_text("Пётр Гранин ждал гостей. Пётр подал чай. Вошла Кити. Потом Рощин уснул.", "utf-8")
    rows = list(csv.DictReader(io.StringIO(corefru("people", "book.txt")[1][1:])))
    assert [row["name"] for row in rows] == ["Пётр Гранин", "Кити", "Рощин"]
    rows[1]["name"] = "Екатерина Лунина"
    with open("cast.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows([*rows, {"id": "servant", "name": "Пётр"}])
    persons = json.loads(corefru("annotate", "book.txt", "--people", "cast.csv")[1])["persons"]
    assert [(own["id"], own["name"]) for own in persons] == [
        ("granin_petr", "Пётр Гранин"),
        ("servant", "Пётр"),
        ("kiti", "Екатерина Лунина"),
        ("roshin", "Рощин"),
    ]


@pytest.mark.parametrize("format", ["csv", "mentions-csv", "quotes-csv"])
def test_own_columns_pass_through_and_stay_text(corefru, folder, format):
    (folder / "list.csv").write_text("ФИО,kind,Заметка\nРогов Олег,клиент,=1+1\n", "utf-8")
    (folder / "news.txt").write_text(NEWS, "utf-8")
    (folder / "other.txt").write_text("Выступил Глеб Рощин.", "utf-8")
    output = corefru("annotate", "news.txt", "other.txt", "--people", "list.csv", "--only-listed", "--format", format)[
        1
    ]
    (row,) = csv.DictReader(io.StringIO(output[1:]))
    own_kind = "kind" if format == "csv" else "listed_kind"
    assert (row["person"], row[own_kind], row["Заметка"]) == ("rogov_oleg", "клиент", "'=1+1")


def test_a_name_that_fits_two_rows_is_kept_with_neither_id(corefru, folder):
    (folder / "list.csv").write_text("id,name,Клиент\n1,Егор Дёмин,Альфа\n2,Егор Дёмин,Бета\n", "utf-8")
    assert hits(corefru, folder, "list.csv") == [("P1", "Дёмин", {"Клиент": "Альфа | Бета"})]


def test_a_correction_changes_nothing_else(corefru, folder):
    text = (
        "— Лев Ильич, вас ждут.\n— Иду, — отозвался Гранин.\n— Чаю, Лев Ильич?\n— Нет, — сказал Гранин.\n"
        "Вошла Кирилина. Гранин ждал Рощина."
    )
    (folder / "book.txt").write_text(text, "utf-8")
    rows = list(csv.DictReader(io.StringIO(corefru("people", "book.txt")[1][1:])))
    assert [row["name"] for row in rows] == ["Лев Ильич Гранин", "Кирилина", "Рощин"]
    rows[0]["name"], rows[2]["aliases"] = "Леонид Гранин-Лунин", "Кирилина"
    with open("cast.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows[::2])
    again = csv.DictReader(io.StringIO(corefru("people", "book.txt", "--people", "cast.csv")[1][1:]))
    assert [(row["name"], row["documents"], row["mentions"]) for row in again] == [
        ("Леонид Гранин-Лунин", "1", "5"),
        ("Рощин", "1", "2"),
    ]


def test_a_row_keeps_its_id_when_a_correction_takes_its_first_mention(corefru, folder):
    (folder / "book.txt").write_text("Пётр подал чай. Пётр Гранин ждал гостей. Гранин скучал.", "utf-8")
    corefru("people", "book.txt", "-o", "cast.csv")
    with open("cast.csv", "a", encoding="utf-8") as file:
        file.write("servant,Пётр\n")
    rows = csv.DictReader(io.StringIO(corefru("people", "book.txt", "--people", "cast.csv")[1][1:]))
    assert [(row["id"], row["mentions"]) for row in rows] == [("granin_petr", "2"), ("servant", "1")]


def test_only_listed_needs_a_list(corefru):
    assert "needs a list" in corefru("annotate", "--example", "--only-listed")[2]


def test_the_list_goes_with_a_saved_pipeline_and_its_docs(corefru, folder):
    (folder / "list.csv").write_text("id,name,Отдел\n7,Егор Дёмин,сбыт\n", "utf-8")
    load(people=folder / "list.csv", nouns=False, quotes=False).to_disk("saved")
    nlp = spacy.load("saved")
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(NEWS)]).to_bytes()).get_docs(nlp.vocab)
    assert [(own.id, own.listed) for own in doc._.persons] == [("7", {"Отдел": "сбыт"}), ("P1", None), ("P2", None)]
    (folder / "other.csv").write_text("id,name\nk,Анна Котова\n", "utf-8")
    (folder / "news.txt").write_text(NEWS, "utf-8")
    for options, id in (((), "7"), (("--people", "other.csv"), "k")):
        output = corefru("annotate", "news.txt", "--model", "saved", "--only-listed", *options)[1]
        assert [person["id"] for person in json.loads(output)["persons"]] == [id]
