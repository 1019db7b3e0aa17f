"""Model-written, model-labelled names of the kinds that news lacks. Those that fail today are listed, strictly."""

import pytest
from hard_cases import each, load, person_faults, reference_faults

import spacy_corefru

CALLS = [case | {"text": case["args"][0]} for case in load("name_functions.jsonl")]


@pytest.mark.parametrize("case", each("names", load("names.jsonl")))
def test_names(whole, case):
    doc = whole(case["text"])
    assert person_faults(doc, case) + reference_faults(doc, case) == []


@pytest.mark.parametrize("case", each("functions", CALLS))
def test_functions(case):
    result, wanted = getattr(spacy_corefru, case["call"])(*case["args"], **case["kwargs"]), case["want"]
    assert (result if isinstance(wanted, str) else {key: getattr(result, key) for key in wanted}) == wanted


@pytest.mark.parametrize(
    ("text", "descriptors"),
    [
        ("Об этом сообщила заведующая кафедрой физики Анна Рогова.", ("заведующая кафедрой физики",)),
        ("Выступил министр науки и образования Олег Котов.", ("министр науки и образования",)),
        ("Мы говорили с кандидатом на пост мэра Олегом Котовым.", ("кандидат на пост мэра",)),
        ("Приехал тренер сборной голландец Олег Котов.", ("тренер сборной голландец",)),
        ("Это слова заместителя министра Олега Котова.", ("заместитель министра",)),
        ("Задержали сына бизнесмена Олега Котова.", ("бизнесмен",)),
        ("Она позвала своего друга Олега Котова.", ("друг",)),
        ("Позвонила Анна Рогова, уполномоченная по правам человека.", ("уполномоченная по правам человека",)),
    ],
)
def test_a_title_is_the_whole_phrase_in_the_nominative(nlp, text, descriptors):
    assert [person.descriptors for person in nlp(text)._.persons] == [descriptors]


@pytest.mark.parametrize(
    ("name", "instrumental"),
    [("Марек Новак", "Мареком Новаком"), ("Олег Бонч-Бруевич", "Олегом Бонч-Бруевичем"), ("Ванёк", "Ваньком")],
)
def test_only_russian_pet_names_and_whole_surnames_change_their_stems(name, instrumental):
    assert spacy_corefru.inflect_name(name, "ins") == instrumental
