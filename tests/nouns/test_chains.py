import json
import random
from collections import Counter

import pytest
from hard_cases import load
from support import COMPONENTS, COUPLE, COURT, NEWS, cast, links, pipeline

from spacy_corefru import resolve
from spacy_corefru.formats.writers.json_lines import to_record
from spacy_corefru.nouns.chains import phrases_of

MINISTER = (
    "Министр финансов Олег Рогов выступил в Думе. Министр пообещал снизить налоги. По его словам, бюджет это выдержит."
)


def chains(doc):
    return [[span.text for span in group] for key, group in doc.spans.items() if key.startswith("coref_clusters_")]


def test_a_description_joins_its_person(full):
    doc = full(MINISTER)
    (person,) = doc._.persons
    assert [span.text for span in (*person.descriptions, *person.pronouns)] == ["Министр", "его"]
    assert person.descriptions[0]._.person == person.descriptions[0][0]._.person == person
    assert chains(doc) == [["Министр финансов Олег Рогов", "Министр", "его"]]
    assert [span.text for span in doc.spans["person_mentions"]] == ["Олег Рогов"]
    assert "По словам Олега Рогова" in resolve(doc, threshold=0.5).text


@pytest.mark.parametrize(
    ("text", "chain"),
    [
        ("«Газпром» опубликовал отчёт. Компания растёт. Она ждёт роста цен.", ["«Газпром»", "Компания", "Она"]),
        (
            "«Газпром» опубликовал отчёт. Компания увеличила добычу. Она ждёт роста цен.",
            ["«Газпром»", "Компания", "Она"],
        ),
        ("Центробанк снизил ставку. В ЦБ объяснили решение замедлением инфляции.", ["Центробанк", "ЦБ"]),
        ("Мэр Казани открыл мост. В Казани давно ждали этого дня.", ["Казани", "Казани"]),
    ],
)
def test_things_form_chains(full, text, chain):
    assert chain in chains(full(text))


def test_a_shared_description_fuses_no_persons(full, nlp):
    text = "Президент Олег Рогов уехал. Президент устал. Президент Глеб Котов остался. Президент Рогов звонил ему. " * 5
    doc = full(text)
    assert (cast(doc), links(doc)) == (cast(plain := nlp(text)), links(plain))
    for key, group in doc.spans.items():
        if key.startswith("coref_clusters_"):
            assert not {"Рогов", "Котов"} <= {token.text for span in group for token in span}
    assert max(Counter(span.start for person in doc._.persons for span in person.descriptions).values()) == 1


def test_no_span_is_in_two_chains(full):
    rng, sentences = random.Random(0), [case["text"] for case in load("more_cases.jsonl")]
    for _ in range(60):
        doc = full(" ".join(rng.choices(rng.sample(sentences, 8), k=16)))
        spans = [
            (span.start, span.end) for key, group in doc.spans.items() if key.startswith("coref") for span in group
        ]
        assert len(spans) == len(set(spans)) > 0


@pytest.mark.parametrize(
    ("names", "firsts"),
    [({}, [(9, 10), (2, 4)]), ({3: (3, 4)}, [(2, 4), (7, 8)]), ({2: (2, 3), 3: (3, 4)}, [(3, 4), (2, 4)])],
)
def test_a_phrase_that_two_heads_claim_stays_with_a_name_or_the_earlier(names, firsts):
    chains = phrases_of([[3, 9], [2, 7]], {2: (2, 4), 3: (2, 4), 7: (7, 8), 9: (9, 10)}, names)
    assert [(chain[0].start, chain[0].end) for chain in chains] == firsts


def test_a_plural_includes_whole_phrases(full):
    doc = full(COUPLE)
    assert [doc.spans[key][0].text for key in doc.spans["coref_clusters_3"].attrs["includes"]] == [
        "Игорь Назаров",
        "Елена Суркова",
    ]


@pytest.mark.parametrize(("before", "missing"), [(COMPONENTS[:1], "name_coref"), (COMPONENTS[:2], "pronoun_anaphora")])
def test_a_missing_component_is_named(before, missing):
    with pytest.raises(ValueError, match=f"builds on {missing}"):
        pipeline(*before, "noun_coref")(COURT)


def test_the_command_line_has_it_on_unless_told(corefru, full, nlp):
    for options, expected in (((), full), (("--no-nouns",), nlp)):
        assert (
            json.loads(corefru("annotate", "--example", *options)[1])["chains"] == to_record(expected(NEWS))["chains"]
        )
    assert to_record(full(NEWS))["chains"] != to_record(nlp(NEWS))["chains"]
