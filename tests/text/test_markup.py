import random
import re
import textwrap

import pytest
from hard_cases import load, person_faults, reference_faults
from spacy.tokens import Doc
from support import COURT, NEWS, cast

from spacy_corefru.formats.writers.json_lines import to_record
from spacy_corefru.training.wrapping import WRAPPERS


def outline(doc):
    return [(person.name, len(person.mentions), len(person.pronouns)) for person in doc._.persons]


@pytest.mark.parametrize("case", load("markup.jsonl"), ids=lambda case: case["kind"])
def test_cases(full, case):
    doc = full(case["text"])
    assert person_faults(doc, case) + reference_faults(doc, case) == []


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapped_name_keeps_its_person_and_its_offsets(full, wrapper):
    names = re.compile(r"(?:Анн\w+ |Сергеевн\w+ |Игор\w+ )*(?:Орлов|Ветлугин)\w*")
    text = names.sub(lambda name: wrapper.format(name[0]), NEWS)
    doc = full(text)
    assert outline(doc) == outline(full(NEWS))

    def written(doc):
        return [own["text"] for person in to_record(doc)["persons"] for own in person["mentions"]]

    assert written(doc) == written(full(NEWS))
    assert all(span._.person_name and span._.person for span in doc.spans["person_mentions"])
    assert all(span[0]._.person == span[-1]._.person == person for person in doc._.persons for span in person.mentions)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Выступил \x1b[1;31mОлег Рогов\x1b[0m.", ["Олег Рогов"]),
        ("Выступил **Олег** **Рогов**.", ["Олег Рогов"]),
        ("Выступил Олег&#160;Рогов &mdash; мэр города.", ["Олег Рогов"]),
        ("Выступил Олег Рогов https://example.org/Иван_Котов вчера.", ["Олег Рогов"]),
        ('<img alt="Иван Котов" src="a.png">Выступил Олег Рогов<!-- Глеб Сомов -->.', ["Олег Рогов"]),
        ("<td>Анна Орлова</td><td>Олег Рогов</td>", ["Анна Орлова", "Олег Рогов"]),
        ("Выступил Олег Рогов<sup>12</sup>.", ["Олег Рогов"]),
        ("Премию получил ДиКаприо, а вручал её Джон МакКейн.", ["ДиКаприо", "Джон МакКейн"]),
        ("Он [Олег Рогов] ушёл.", ["Олег Рогов"]),
        ("Как пишет «Коммерсантъ», выступил Живаго.", ["Живаго"]),
    ],
)
def test_what_is_markup_and_what_is_not(full, text, names):
    assert [name.lower() for name in cast(full(text))] == [name.lower() for name in names]


def test_two_names_inside_one_token(full):
    doc = full("В финале сыграют **Рогов**,**Котов** и другие.")
    first, second = doc.spans["person_mentions"]
    assert (first.start, first.end) == (second.start, second.end)
    assert [(span._.person_name.last, span._.person.last) for span in (first, second)] == [
        ("Рогов",) * 2,
        ("Котов",) * 2,
    ]


def test_a_pronoun_inside_a_wider_token(full):
    doc = full("Суд оправдал Анну Орлову, пишет ТАСС.Она поблагодарила адвоката.")
    token = next(token for token in doc if token.text == "ТАСС.Она")
    assert (token._.person.name, [head.text for head in token._.antecedents]) == ("Анна Орлова", ["Анну"])


@pytest.mark.parametrize("spaces", [None, True])
@pytest.mark.parametrize(
    "text",
    [
        "Дело вёл А.С. Иванов. Он допросил Петрову Н.В., и она призналась.",
        "Михаил Салтыков-Щедрин служил в Вятке. Там Салтыков-Щедрин написал очерки.",
        'Газета "Время" взяла интервью у Анны Орловой. Она рассказала о музее.',
        COURT,
    ],
)
def test_a_doc_that_something_else_tokenised(full, text, spaces):
    words = re.findall(r"\w+|\S", text)
    doc = Doc(full.vocab, words=words, spaces=spaces and [True] * len(words))
    assert outline(full(doc)) == outline(full(text)) != []


@pytest.mark.parametrize("width", range(40, 100, 7))
def test_a_wrapped_turn_of_dialogue_stays_one(full, width):
    turn = (
        "— Я вчера встретил Анну Орлову у театра, и Орлова сказала мне, что она уезжает. Она была очень грустна. " * 4
    )
    text = textwrap.fill(turn.replace(" — ", " "), width)
    doc = full(text)
    assert doc._.persons[0].pronouns and doc._.resolved_text == text


def test_shuffled_markup_raises_nothing(full):
    rng = random.Random(0)
    scraps = [
        *COURT.split(),
        *"* ** _ [ ] ( ) ](/a) [id1| <b> </p> < > &nbsp; &amp; &#0; ¹ [2] 🎉 ѣ ъ \\ ` > # . -".split(),
    ]
    for _ in range(400):
        text = "".join(rng.choice(scraps) + rng.choice([" ", "", "", "\n"]) for _ in range(rng.randint(1, 16)))
        doc = full(text)
        mentions = [own for person in to_record(doc)["persons"] for own in person["mentions"]]
        assert all(0 <= own["start"] < own["end"] <= len(text) for own in mentions)
        assert all(span._.person_name for span in doc.spans["person_mentions"])
