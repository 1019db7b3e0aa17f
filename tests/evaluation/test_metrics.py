import json

import pytest
from support import ROOT

from spacy_corefru.document.clusters import Chains
from spacy_corefru.evaluation.clusters import b_cubed, lea
from spacy_corefru.evaluation.counts import Counts, summary
from spacy_corefru.evaluation.factrueval import Book, BookEntity, BookMention, BookToken, score_entities, score_mentions
from spacy_corefru.evaluation.pronouns import GoldChains, score_pronouns
from spacy_corefru.russian.pronouns import Kind
from spacy_corefru.training.__main__ import shortfalls
from spacy_corefru.training.corpora.factrueval import read_book

SHARED = ROOT.parent / "shared"
TOKENS = [BookToken(0, 4, "мэра"), BookToken(5, 9, "Юрия"), BookToken(10, 17, "Лужкова")]
MAYOR = BookMention("Person", frozenset(TOKENS[1:]), frozenset(TOKENS[1:]))
ENTITY = BookEntity((MAYOR,), (("firstname", "Юрий"), ("lastname", "Лужков"), ("wikidata", "Q1")))
BOOK = Book("book", "мэра Юрия Лужкова", TOKENS, [MAYOR], [ENTITY])


@pytest.mark.parametrize(
    ("answers", "credit"),
    [([(5, 17)], 1), ([(10, 17)], 1 / 2), ([(0, 17)], 2 / 3), ([(5, 9), (10, 17)], 1 / 2), ([(11, 17)], 0)],
)
def test_track_1(answers, credit):
    assert score_mentions(BOOK, answers) == Counts(credit, len(answers), credit, 1)


def test_a_person_inside_a_place_is_optional():
    book = Book("book", BOOK.text, TOKENS, [MAYOR, BookMention("Location", frozenset(TOKENS), frozenset())], [ENTITY])
    assert score_mentions(book, [(5, 17)]) == score_entities(book, [[("lastname", "Лужков")]]) == Counts()


@pytest.mark.parametrize(
    ("first", "last", "options", "credit"),
    [
        ("Юрий", "Лужкова", {}, 1),
        ("Юрий", "Лужкова", {"exact": True}, 1 / 3),
        ("Иван", "Лужков", {}, 1 / 3),
        ("Иван", "Лужков", {"lenient": True}, 1 / 2),
        ("Лужков", "Юрий", {}, 0),
    ],
)
def test_track_2(first, last, options, credit):
    assert score_entities(BOOK, [[("firstname", first), ("lastname", last)]], **options).recall == credit


@pytest.mark.skipif(not (SHARED / "cases" / "natasha_factrueval.json").exists(), reason="needs the corpus")
def test_known_answers_get_their_known_scores():
    known = json.loads((SHARED / "cases" / "natasha_factrueval.json").read_text("utf-8"))
    books = [read_book(SHARED / "corpora" / "factrueval" / "testset", name) for name in known["mentions"]]
    entities = {name: [list(answer.items()) for answer in answers] for name, answers in known["entities"].items()}
    scores = {
        "track1": [score_mentions(book, known["mentions"][book.name]) for book in books],
        "track2": [score_entities(book, entities[book.name]) for book in books],
        "track2_lenient": [score_entities(book, entities[book.name], lenient=True) for book in books],
    }
    assert {track: {key: summary(counts)[key] for key in "prf"} for track, counts in scores.items()} == known[
        "expected"
    ]


def test_b_cubed():
    counts = b_cubed(list("aaab"), [1, 1, None, 1])
    assert (counts.precision, counts.recall) == pytest.approx(
        ((2 / 3 + 2 / 3 + 1 / 3) / 3, (2 / 3 + 2 / 3 + 0 + 1) / 4)
    )


@pytest.mark.parametrize(
    ("answers", "right"),
    [({18: [0]}, 1), ({18: [5]}, 0), ({22: [0, 12]}, 1), ({22: [0]}, 0), ({22: [0, 5, 12]}, 0), ({27: [0]}, 0)],
)
def test_pronoun_metric(answers, right):
    text = "Брат Анны и Олег: он, они, она."
    gold = GoldChains(text, [[(0, 9), (18, 20)], [(5, 9)], [(12, 16)], [(22, 25)]], [[], [], [], [0, 2]])
    assert score_pronouns(gold, answers, Kind.PERSONAL) == Counts(right, 1, right, 2)


def test_lea():
    a, b, c, d, e = ((i, i + 1) for i in range(5))
    gold = Chains([[a, b, c], [d], [e]], [[], [], [0, 1]])
    assert lea(gold, gold) == Counts(7, 7, 7, 7)
    # One of the three pairs of the first chain, and three of the four mentions that the last includes.
    assert lea(gold, Chains([[a, b], [d], [e]], [[], [], [0, 1]])) == Counts(5, 5, 1 + 3, 7)


def test_a_drop_in_quality_is_caught():
    scores = {"rucoco": {"personal": {"f": 0.8}}}
    assert shortfalls(scores, {"rucoco/personal/f": 0.8}) == []
    assert shortfalls(scores, {"rucoco/personal/f": 0.81}) == ["rucoco/personal/f is 0.8, below 0.81"]
