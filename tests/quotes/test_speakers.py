import dataclasses

import pytest
from support import ALL, COMPONENTS, TALK, links, pipeline, snapshot

from spacy_corefru.quotes import ranking


def speakers(doc):
    return [quote.speaker and quote.speaker.name for quote in doc._.quotes]


def persons_of(doc, *words):
    return [token._.person and token._.person.name for token in doc if token.text in words]


def test_the_fields_of_a_quotation(whole):
    first, _, last, reported = whole(TALK)._.quotes
    assert [span.text for span in first.spans] == ["Анна,", "ты взяла мой зонт?"]
    assert (first.kind, first.speaker.name, first.source.text) == ("direct", "Олег Рогов", "он")
    assert [person.name for person in first.addressees] == ["Анна Котова"] and 0.8 < first.score <= 1
    assert (last.speaker, last.source) == (first.speaker, None)
    assert (reported.kind, reported.speaker.name, reported.spans[0].text) == ("reported", "Анна Котова", "зонт сломан")
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.kind = "reported"


@pytest.mark.parametrize(
    ("tag", "source"),
    [
        ("сообщили в пресс-службе мэрии", "в пресс-службе мэрии"),
        ("сказали во вторник в «Мостострое»", "в «Мостострое»"),
        ("пишет «Вечерняя газета»", "«Вечерняя газета»"),
        ("сказал один из рабочих", "один из рабочих"),
        ("заявил пресс-секретарь Рогова", "пресс-секретарь Рогова"),
    ],
)
def test_an_unnamed_source_is_given_and_is_no_person(whole, tag, source):
    (quote,) = whole(f"Мэр Олег Рогов осмотрел мост.\n«Работы закончат в мае», — {tag}.")._.quotes
    assert (quote.speaker, quote.score, quote.source.text) == (None, None, source)


@pytest.mark.parametrize("tag", ["цитирует Рогова ТАСС", "приводит слова мэра агентство", "передаёт его слова газета"])
def test_an_agency_is_not_the_speaker_of_what_it_relays(whole, tag):
    assert speakers(whole(f"Мэр Олег Рогов осмотрел мост.\n«Работы закончат в мае», — {tag}.")) == ["Олег Рогов"]


def test_a_voice_is_its_owners(whole):
    assert speakers(whole("Дети шумели.\n— Тише! — раздался позади них голос Петра Ильича.")) == ["Пётр Ильич"]


def test_a_higher_threshold_abstains(whole):
    strict = pipeline(*ALL, quote_speakers={"threshold": 1.0})(TALK)
    assert (speakers(strict), strict._.quotes[0].source.text) == ([None] * 4, "он")
    with pytest.raises(ValueError, match="threshold is a probability"):
        pipeline("quote_speakers", quote_speakers={"threshold": 60})


def test_it_names_the_component_that_it_lacks():
    with pytest.raises(ValueError, match="quote_speakers builds on pronoun_anaphora"):
        pipeline(*COMPONENTS[:2], "quote_speakers")(TALK)


def test_it_changes_no_person_and_needs_no_nouns(whole, full):
    doc = whole(TALK)
    assert snapshot(doc)["names"] == snapshot(full(TALK))["names"]
    assert [repr(person) for person in doc._.persons] == [repr(person) for person in full(TALK)._.persons]
    assert snapshot(pipeline(*COMPONENTS, "quote_speakers")(TALK))["quotes"] == snapshot(doc)["quotes"]
    assert snapshot(pipeline(*COMPONENTS, "quote_speakers", "noun_coref")(TALK)) == snapshot(doc)


def test_the_first_and_second_person_join_the_clusters(whole):
    doc = whole(TALK)
    assert {("ты", "Анна"), ("мой", "Олег")} <= set(links(doc))
    assert "мой" in [span.text for span in doc.spans["coref_clusters_1"]]


def test_quotations_of_old_persons_are_dropped(whole):
    doc = whole(TALK)
    renamed = pipeline("name_coref", name_coref={"known_people": [{"id": 7, "name": "Олег Рогов"}]})(doc)
    assert renamed._.quotes == [] and whole(TALK)._.quotes != []


SCENE = """Вечером приехал граф Ланской. Ольга встретила гостя на крыльце.
— Вы опоздали, граф, — сказала Ольга.
— Я заблудился, — ответил граф.
Граф снял перчатки. Он был бледен.
— Вы больны?
— Немного устал, — признался он.
"""


def test_a_title_stands_for_its_bearer(whole):
    doc = whole(SCENE)
    assert speakers(doc) == ["Ольга", "Ланской", "Ольга", "Ланской"]
    assert persons_of(doc, "Граф", "Я", "Он", "Вы") == ["Ланской"] * 5
    assert "Граф" in [span.text for span in doc._.persons[0].descriptions]
    mentions = [(span.start, span.end) for key, group in doc.spans.items() if key[-1].isdigit() for span in group]
    assert len(mentions) == len(set(mentions))


def test_a_narrator_is_known_by_what_others_call_him(whole):
    exchange = "— Где вы были, Пётр Ильич? — спросила Вера.\n— Я гулял, — ответил я.\nЯ сел у окна.\n"
    assert speakers(whole(exchange * 4)) == ["Вера", "Пётр Ильич"] * 4


@pytest.mark.parametrize("opening", ["Меня зовут Валентина Белова.", "Всем привет, я Валентина Белова."])
def test_a_narrator_who_gives_a_name(whole, opening):
    assert persons_of(whole(f"{opening} Мой дом стоит у реки."), "Мой") == ["Валентина Белова"]


def test_someone_whom_the_narration_keeps_naming_is_not_the_narrator(whole):
    doc = whole("Моя фамилия Рогов.\n" + "Старик Рогов жил в деревне. Я редко видел Рогова.\n" * 8)
    assert set(persons_of(doc, "Я")) == {None}


def test_an_unnamed_narrator_is_nobody(whole):
    doc = whole("Олег открыл дверь.\n— Я принёс книги, — сказал я.\n— Спасибо, — ответил Олег.")
    assert (speakers(doc), persons_of(doc, "Я", "я")) == ([None, "Олег"], [None, None])


def test_a_long_conversation_is_weighed_in_pieces_that_agree(whole, monkeypatch):
    text = "— Ты готов? — спросила Анна.\n— Почти, — ответил Олег.\n— Тогда поспеши.\n— Уже бегу.\n" * 20
    expected = speakers(whole(text))
    monkeypatch.setattr(ranking, "TURNS_PER_BATCH", 7)
    assert speakers(whole(text)) == expected == ["Анна", "Олег"] * 40


@pytest.mark.parametrize(("one", "other"), [("седой", "рыжий"), ("паромщик", "приезжий")])
def test_a_named_bystander_gets_nothing_of_unnamed_speakers(whole, one, other):
    doc = whole(
        f"На пристани сошлись два старика, {other} и {one}.\n"
        f"— Это внук мой, Тимоша, — сказал {one}. — Я его рыбачить учу.\nТимоша снял кепку.\n"
        f"— Я и сам рыбак! — продолжал {one}.\nТимоша отошёл к лодке.\n"
        f"— А я вот давно не ловил, — сказал {other}.\n— Я тебя научу."
    )
    assert speakers(doc) == [None] * 4
    assert set(persons_of(doc, "Я", "я", "мой", "тебя", one, other)) == {None}


def test_the_pronouns_of_a_quotation_with_no_speaker_have_no_person(whole):
    assert persons_of(whole(TALK), "ты") == ["Анна Котова"]
    assert persons_of(pipeline(*ALL, quote_speakers={"threshold": 1.0})(TALK), "ты") == [None]
