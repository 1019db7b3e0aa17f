import random

import pytest
from hard_cases import load
from support import COURT, NEWS, pipeline

from spacy_corefru import resolve


def test_the_default_threshold_resolves_a_plain_text(nlp):
    doc = nlp("Галина Трошина опоздала. Коллеги простили её и дали ей слово.")
    assert (
        doc._.resolved_text == "Галина Трошина опоздала. Коллеги простили Галину Трошину и дали Галине Трошиной слово."
    )


@pytest.mark.parametrize(
    ("context", "before", "after"),
    [
        ("Анна Орлова пишет.", "Её книга вышла.", "Книга Анны Орловой вышла."),
        ("Анна Орлова уехала.", "Её адвокат молчал.", "Адвокат Анны Орловой молчал."),
        ("Олег Рогов уехал.", "Его водитель курил.", "Водитель Олега Рогова курил."),
        ("Анна Орлова пишет.", "Все говорят о её новой книге.", "Все говорят о новой книге Анны Орловой."),
        ("Анна Орлова пишет.", "Все говорят об её книге.", "Все говорят о книге Анны Орловой."),
        ("Анна Орлова пишет.", "О ней говорят.", "Об Анне Орловой говорят."),
        ("Анна Орлова пишет.", "У неё много читателей.", "У Анны Орловой много читателей."),
        ("Анна Орлова пишет.", "Её решение задачи верно.", "Её решение задачи верно."),
        ("Анна Орлова пишет.", "Мы вчера были у ней.", "Мы вчера были у ней."),
        ("Олег Рогов опоздал.", "Из-за него отложили встречу.", "Из-за Олега Рогова отложили встречу."),
        ("Станислав Рогов уехал.", "Мы простились с ним.", "Мы простились со Станиславом Роговым."),
        ("Туристы заблудились.", "Лесник помог им.", "Лесник помог туристам."),
        ("Олег Рогов победил.", "Родители гордятся им.", "Родители гордятся Олегом Роговым."),
        ("Выступила Ирина Шевчук.", "Ей аплодировали.", "Ирине Шевчук аплодировали."),
        ("Олег и Анна приехали.", "Мы говорили с ними.", "Мы говорили с Олегом и Анной."),
        ("Рабочие ушли.", "Директор дал им выходной.", "Директор дал рабочим выходной."),
        ("Мы купили старую дачу.", "Она стоит у реки.", "Старая дача стоит у реки."),
        ("Старый дом пустует.", "В нём никто не живёт.", "В старом доме никто не живёт."),
        ("Старый дом пустует.", "Мы продадим его весной.", "Мы продадим старый дом весной."),
        ("Молодой врач опоздал.", "Мы долго ждали его.", "Мы долго ждали молодого врача."),
        ("Рядом растёт лес.", "В нём много грибов.", "В лесу много грибов."),
        ("«Газпром» отчитался.", "У него выросла прибыль.", "У «Газпрома» выросла прибыль."),
        ("Нижний Новгород растёт.", "В нём строят метро.", "В Нижнем Новгороде строят метро."),
        ("Анна Орлова пишет.", "Орлова любит свой сад, который сажала.", "Орлова любит свой сад, который сажала."),
    ],
)
def test_replacements(nlp, context, before, after):
    assert resolve(nlp(f"{context} {before}"), threshold=0).text == f"{context} {after}"


@pytest.mark.parametrize("case", load("resolved.jsonl"), ids=lambda case: case["kind"])
def test_cases(full, case):
    assert full(case["text"])._.resolved_text in case["resolved"]


@pytest.mark.parametrize(
    "speech",
    [
        "«Она устала», — сказали в суде.",
        "— Она устала, — сказали в суде.",
        "В суде сказали: «Дело закрыто.\nОна свободна».",
        "В суде сказали: «Всё, что было, — это она сделала».",
        "> Она устала.",
    ],
)
def test_quoted_words_stay_unless_asked_for(nlp, speech):
    doc = nlp(f"Вошла Анна Орлова.\n{speech}")
    assert resolve(doc, threshold=0).text == doc.text != resolve(doc, threshold=0, quotations=True).text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("**Она** пишет.", "**Анна Орлова** пишет."),
        ("Вышла [её книга](/books/1).", "Вышла [книга Анны Орловой](/books/1)."),
        ("Вышла её <b>книга</b>.", "Вышла её <b>книга</b>."),
        ("Все говорят о <i>ней</i>.", "Все говорят об <i>Анне Орловой</i>."),
    ],
)
def test_markup_stays_whole(nlp, before, after):
    context = "Это [id7|Анна Орлова]."
    assert resolve(nlp(f"{context} {before}"), threshold=0).text == f"{context} {after}"


def test_a_doubtful_link_is_left_alone(nlp):
    doc = nlp(COURT)
    assert resolve(doc, threshold=doc[5]._.antecedent_score + 0.001).text == COURT != resolve(doc, threshold=0).text


def test_edits_account_for_every_change(nlp):
    rng, count = random.Random(0), 0
    for _ in range(20):
        text = "".join(word + rng.choice([" ", " ", "  ", "\r\n", "\u00a0"]) for word in NEWS.split())
        result = resolve(nlp(text), threshold=0)
        restored = result.text
        for edit in reversed(result.edits):
            assert restored[edit.new_start : edit.new_end] == edit.text
            restored = restored[: edit.new_start] + text[edit.start : edit.end] + restored[edit.new_end :]
        assert restored == text
        count += len(result.edits)
    assert count > 40


def test_resolving_needs_links():
    with pytest.raises(ValueError, match="Add pronoun_anaphora"):
        resolve(pipeline("name_coref")(COURT))
