"""Names that a text repeats many times, as a novel does."""

import random

import pytest
from support import cast, pipeline

DEEDS = "вошёл в комнату.|долго молчал.|посмотрел в окно.|сел за стол.|ничего не ответил.|вышел в сад.".split("|")
INTERLUDE = "День был тёплый, и на улице долго шёл дождь. " * 200


def scene(name, count):
    rng = random.Random(count)
    return "".join(f"Потом {name} {rng.choice(DEEDS)} " for _ in range(count))


def test_a_frequent_first_name_stays_a_first_name(nlp):
    doc = nlp(scene("князь Андрей", 600) + "Все ждали Андрея. Он писал Андрею. " * 300 + "Это Андрей Болконский.")
    assert {span._.person_name.first for span in doc.spans["person_mentions"]} == {"Андрей"}
    assert len(doc._.persons[0].mentions) >= 1200


@pytest.mark.parametrize(("scenes", "joined"), [(4, True), (0, False)])
def test_a_lead_joins_the_one_whom_scene_after_scene_names_in_full(nlp, scenes, joined):
    story = (scene("Пьер", 10) + "Приехал Пьер Безухов. " + INTERLUDE) * scenes
    doc = nlp(scene("Пьер", 30) + INTERLUDE + story + "Комедию написал Пьер Бомарше.")
    assert doc.spans["person_mentions"][0]._.person.last == ("Безухов" if joined else None)
    assert cast(doc)["Пьер Бомарше"] == ["Пьер Бомарше"]


def test_two_familiar_names_side_by_side_stay_two(nlp):
    doc = nlp((scene("Пьер", 2) + "Наташа улыбнулась. ") * 10 + "— Пора, — сказал Пьер Наташе.")
    assert [span._.person.name for span in doc.spans["person_mentions"]][-2:] == ["Пьер", "Наташа"]


def test_a_surname_that_two_men_bear_alike_is_not_given_whole_to_one(nlp):
    story = "Приехал Илья Ростов. Приехал Николай Ростов. " + INTERLUDE + scene("Ростов", 15) + INTERLUDE
    doc = nlp(story * 3)
    # Nor is it one third man: only within a scene is it likely to mean the same one.
    counts = [(person.name, len(person.mentions)) for person in doc._.persons]
    assert counts == [("Илья Ростов", 3), ("Николай Ростов", 3), *[("Ростов", 15)] * 3]


@pytest.mark.parametrize(("title", "is_apart"), [("князь ", True), ("", False)])
def test_one_who_always_has_a_title_is_not_a_namesake_who_never_does(nlp, title, is_apart):
    page = "Приехал Глеб Рощин. " + scene("Рощин", 4) + scene(f"{title}Глеб", 4)
    doc = nlp(page * 12)
    assert sorted(len(person.mentions) for person in doc._.persons) == ([48, 60] if is_apart else [108])


def test_a_list_overrules_titles():
    nlp = pipeline("name_coref", name_coref={"known_people": [{"id": "G", "name": "Глеб Рощин", "aliases": ["Глеб"]}]})
    doc = nlp((scene("Глеб Рощин", 4) + scene("князь Глеб", 4)) * 12)
    assert [(person.id, len(person.mentions)) for person in doc._.persons] == [("G", 96)]
