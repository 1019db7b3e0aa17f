import csv
import io

import pytest
from support import MARKUP, TALK

MEETING = "Олег Рогов встретил Анну Котову. "
HUNDRED_WORDS = "Весь день шёл дождь. " * 20


@pytest.fixture
def edges(corefru, folder):
    """The rows of `network-csv` for some documents."""

    def run(*texts):
        for i, text in enumerate(texts):
            (folder / f"{i}.txt").write_text(text, "utf-8")
        status, output, _ = corefru("annotate", folder, "--format", "network-csv")
        assert status == 0
        return list(csv.DictReader(io.StringIO(output.removeprefix("\ufeff"))))

    return run


def test_an_edge_has_gephis_columns_and_both_counts(edges):
    (edge,) = edges(TALK)
    assert list(edge)[:4] == ["Source", "Target", "Type", "Weight"]
    assert {edge["Source name"], edge["Target name"]} == {"Олег Рогов", "Анна Котова"}
    assert edge["Source"] != edge["Target"] and edge["Type"] == "Undirected"
    assert edge["Together"] == "1" and int(edge["Weight"]) - 1 == int(edge["Speaking"]) >= 3


@pytest.mark.parametrize(
    ("texts", "times"),
    [
        pytest.param(["Вошёл Олег Рогов.\n\nАнна Котова спала."], ["1"], id="in two paragraphs"),
        pytest.param([f"Вошёл Олег Рогов. {HUNDRED_WORDS}Анна Котова спала."], [], id="far apart"),
        pytest.param(["Вошёл Олег Рогов.", "Анна Котова спала."], [], id="in two documents"),
        pytest.param(["Вошёл Олег Рогов. Рогов сел."], [], id="alone"),
        pytest.param([MEETING * 3], ["1"], id="often in one passage"),
        pytest.param([MEETING + HUNDRED_WORDS + MEETING], ["2"], id="in two passages"),
    ],
)
def test_who_appears_together(edges, texts, times):
    assert [edge["Together"] for edge in edges(*texts)] == times


def test_the_edges_of_a_feed_add_up_and_the_heaviest_is_first(edges):
    colleagues = "Директор музея Анна Орлова наняла адвоката Игоря Ветлугина."
    first, second = edges(MEETING, colleagues, f"{colleagues} Суд начнётся в мае.")
    assert (first["Source name"], first["Weight"], second["Weight"]) == ("Анна Орлова", "2", "1")


def test_a_list_of_names_does_not_give_all_pairs(edges):
    firsts = "Иван Пётр Олег Борис Денис Егор Антон Глеб Павел Роман Семён Фёдор".split()
    lasts = "Котов Рогов Сомов Зотов Белов Лосев Носов Панов Титов Уваров Фомин Шилов".split()
    names = [f"{first} {last}" for first, last in zip(firsts, lasts, strict=True)]
    pairs = [(edge["Source name"], edge["Target name"]) for edge in edges(f"Подписали: {', '.join(names)}.")]
    assert {abs(names.index(one) - names.index(other)) for one, other in pairs} == {1, 2, 3, 4, 5}


def test_the_delimiter_follows_the_extension(corefru, folder):
    assert corefru("annotate", "--example", "--format", "network-csv", "-o", "edges.tsv")[0] == 0
    assert [line.count("\t") for line in (folder / "edges.tsv").read_text("utf-8").splitlines()] == [7, 7]


def test_a_list_of_people_in_the_network(write_listed):
    everyone, listed = (
        list(csv.reader(io.StringIO(write_listed("annotate", "network-csv", only_listed))))[1:]
        for only_listed in (False, True)
    )
    assert listed == [[f"'={MARKUP}", "7", "Undirected", "1", "Анна Орлова", "Игорь Ветлугин", "1", "0"]]
    assert len(everyone) == 3
