from functools import cache

import pytest
from support import COURT, NEWS, links, pipeline


@cache
def with_weights(weights):
    return pipeline(person_mentions={"weights": weights})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Олег Рогов вошёл. Он сел. Ему принесли чай.", [("Он", "Олег"), ("Ему", "Олег")]),
        ("Олег Рогов вошёл. Она села.", []),
        ("Он пришёл. Она ушла.", []),
        ("Министр Данилова уехала. Она вернётся в среду.", [("Она", "Данилова")]),
        ("Приехали Олег, Анна и Глеб. Они привезли книги.", [("Они", "Олег", "Анна", "Глеб")]),
        ("Олег Рогов позвонил Анне Котовой. Они договорились о встрече.", [("Они", "Олег", "Анне")]),
        ("Это дом, который построил отец.", [("который", "дом")]),
        ("Анна Котова забыла свой зонт.", [("свой", "Анна")]),
        ("«Я уйду», — сказал Петров.", [("Я", "Петров")]),
        ("Петров вошёл. Я ждал.", []),
        ("Олег вошёл.\n— Глеб уехал. Глеб всегда спешит.\nОн снял шапку.", [("Он", "Олег")]),
        ("«Мы закрываем цех», — заявил директор «Прибоя» Олег Рогов.", [("Мы", "Прибоя")]),
        ("Олег Рогов окончил институт им. Губкина.", []),
        ("Туристы заблудились. Лесник помог им.", [("им.", "Туристы")]),
        ("Олег Рогов выиграл гонку. Все восхищаются им.", [("им.", "Олег")]),
        ("Туристы встретили лесника. Собака подбежала к ним.", [("ним", "Туристы")]),
        ("Туристы встретили лесника. Собака бежала за ним.", [("ним", "лесника")]),
    ],
)
def test_links(nlp, text, expected):
    assert links(nlp(text)) == expected


def test_a_chain_of_pronouns_holds_far_from_the_name(nlp):
    doc = nlp("Вера Рогова проснулась рано. " + "Она открыла окно. Ей было холодно. Потом она долго пила чай. " * 10)
    assert len(doc._.persons[0].pronouns) == 30


@pytest.mark.parametrize(
    ("text", "clash"),
    [
        ("Ткаченко молчит. Он ждёт. Он устал. Ткаченко уходит. Она спешит.", {"Он", "Она"}),
        ("Туристы устали. Им дали чаю. Он уснул.", {"Туристы", "Он"}),
    ],
)
def test_gender_and_number_agree_along_a_chain(text, clash):
    doc = pipeline(pronoun_anaphora={"threshold": 0.2})(text)
    clusters = [{span.text for span in group} for key, group in doc.spans.items() if key[-1].isdigit()]
    assert any(len(cluster) > 1 for cluster in clusters) and not any(clash <= cluster for cluster in clusters)


def test_the_threshold_trades_links_for_certainty():
    loose, strict = (
        pipeline(pronoun_anaphora={"threshold": value})(NEWS + " Банк купил завод и склад. Он закрылся.")
        for value in (0.0, 0.9)
    )
    assert [token.i for token in strict if token._.antecedents] == [
        token.i for token in loose if (token._.antecedent_score or 0) >= 0.9
    ]
    assert len(links(strict)) < len(links(loose))


def test_a_threshold_is_a_probability():
    with pytest.raises(ValueError, match="from 0 to 1"):
        pipeline(pronoun_anaphora={"threshold": 40})(COURT)


@pytest.mark.parametrize("weights", ["default", "open"])
@pytest.mark.parametrize("couple", ["Иван и Мария", "Рогов и Белова", "Глеб Панин и Нина Зуева"])
@pytest.mark.parametrize(
    "text",
    [
        "{} пришли на встречу. Они опоздали.",
        "На собрание пришли {}. Они сели в первом ряду.",
        "{} выиграли турнир. Им вручили кубок.",
        "{} заявили, что они не согласны.",
    ],
)
def test_a_couple_that_opens_a_text_is_its_plural(weights, couple, text):
    doc = with_weights(weights)(text.format(couple))
    assert [link[1:] for link in links(doc)] == [tuple(name.split()[0] for name in couple.split(" и "))]
