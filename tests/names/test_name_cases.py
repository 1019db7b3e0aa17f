"""Model-written, model-labelled names of the kinds that news lacks. Those that fail today are listed, strictly."""

import pytest
from hard_cases import each, load, person_faults, reference_faults
from support import pipeline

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


@pytest.mark.parametrize("weights", ["default", "open"])
@pytest.mark.parametrize(
    ("text", "last", "first"),
    [
        ("Об этом заявил Си Цзиньпин.", "Си", "Цзиньпин"),
        ("Визит Ху Цзиньтао отложен.", "Ху", "Цзиньтао"),
        ("Так говорил Мао Цзэдун.", "Мао", "Цзэдун"),
        ("Выступил Ли Кэцян.", "Ли", "Кэцян"),
        ("Выступил Дэн Коэн.", "Коэн", "Дэн"),
        ("Наградили Ким Нину.", "Ким", "Нина"),
    ],
)
def test_an_east_asian_name_has_its_surname_first_unless_it_has_a_common_first_name(weights, text, last, first):
    doc = pipeline("name_coref", name_coref={"weights": weights})(text)
    assert [(person.last, person.first) for person in doc._.persons] == [(last, first)]


@pytest.mark.parametrize("surname", ["Шольц", "Гольц", "Кольц", "Мольц", "Тильц", "Дольц"])
def test_two_mentions_do_not_swap_their_readings(nlp, surname):
    assert len(nlp(f"Партия выдвинула Олафа {surname}а. За {surname}ем пошли и профсоюзы.")._.persons) == 1


@pytest.mark.parametrize(("written", "last"), [("Шольца", "Шольц"), ("Штольца", "Штольц"), ("Стрельца", "Стрелец")])
def test_a_vowel_comes_back_only_to_a_surname_that_has_it(nlp, written, last):
    assert [person.last for person in nlp(f"Зал поблагодарил Олафа {written}.")._.persons] == [last]


@pytest.mark.parametrize(
    ("text", "names"),
    [("А. Орлова: кДНК стойче, чем мРНК.", ["А. Орлова"]), ("вЧЕРА ПРИХОДИЛ иВАН", ["иВАН"])],
)
def test_an_abbreviation_with_a_small_prefix_is_no_name(nlp, text, names):
    doc = nlp(text)
    assert [span.text for span in doc.spans["person_mentions"]] == names


@pytest.mark.parametrize("form", ["У Коваленка болела голова.", "Все подали руку Коваленку.", "Спорили с Коваленком."])
def test_old_prose_declines_a_surname_in_enko(nlp, form):
    doc = nlp(f"Учитель Коваленко вошёл. {form}")
    assert [(person.name, len(person.mentions)) for person in doc._.persons] == [("Коваленко", 2)]
