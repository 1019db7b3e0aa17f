import random
import re
import textwrap
import unicodedata

import pytest
from support import ALL, COURT, NEWS, cast, pipeline

from spacy_corefru import limits, load
from spacy_corefru.formats.writers.conllu import to_conllu
from spacy_corefru.formats.writers.json_lines import to_record
from spacy_corefru.formats.writers.report import to_article
from spacy_corefru.models import small_encoder

ODD = {
    "empty": "",
    "spaces": " \n\t ",
    "one token": "Он",
    "English": "He met John Smith in London, and she left.",
    "control characters": "Иван\x00Котов\x07 ушёл.\x1b[0m Он\x7f\x85\ufffe спит.",
    "a repeated name": "Иван Котов " * 3000,
    "a repeated pronoun": "он " * 3000,
    "both": "Котов и он, " * 1500,
    "a long word": "Он видел " + "Абв" * 16667,
    "hyphens": "Анна" + "-Мария" * 2000,
    "empty turns": "—\n— ,\n— !\n" * 300,
    "nested speech": "Он сказал: «" * 500 + "да" + "»" * 500,
    "labels alone": "Олег:\nАнна:\n" * 300,
    "marks": '«"(—' * 300,
}


@pytest.fixture(scope="module")
def nlp():
    return pipeline(*ALL)


def assert_sound(doc, text):
    assert doc.text == text
    names = list(doc.spans["person_mentions"])
    extents = sorted((own["start"], own["end"]) for person in to_record(doc)["persons"] for own in person["mentions"])
    assert all(one[1] <= other[0] for one, other in zip(extents, extents[1:], strict=False))
    assert all(span._.person_name.normal for span in names)
    assert to_record(doc) and to_article(doc, "id") and isinstance(to_conllu(doc, "id", 1), str)
    assert all(edit.start < edit.end for edit in doc._.resolved_edits)


@pytest.mark.parametrize("kind", ODD)
def test_odd_text_raises_nothing(nlp, kind):
    assert_sound(nlp(ODD[kind]), ODD[kind])


@pytest.mark.parametrize("method", ["tagger", "rules"])
def test_shuffled_scraps_raise_nothing(method):
    nlp, rng = pipeline(*ALL, person_mentions={"method": method}), random.Random(0)
    scraps = [
        *NEWS.split(),
        *"он их им. её я свой де оглы II А. А.С.Пушкин Ли младший г-н « » ( ) - — , . и с Cook".split(),
        "\n",
        "-\n",
        "\u00ad",
    ]
    for _ in range(300):
        text = "".join(rng.choice(scraps) + rng.choice([" ", " ", " ", ""]) for _ in range(rng.randint(1, 14)))
        assert_sound(nlp(text), text)


TYPINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "single line breaks": lambda text: text.replace("\n\n", "\n"),
    "byte order mark": lambda text: "\ufeff" + text,
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no ё": lambda text: text.replace("ё", "е"),
    "soft hyphens": lambda text: re.sub(r"(?<=\w\w[аео])(?=\w\w)", "\u00ad", text),
    "Latin look-alikes": lambda text: text.replace("Орлов", "Oрлoв"),
    "wrapped": lambda text: "\n\n".join(textwrap.fill(paragraph, 48) for paragraph in text.split("\n\n")),
    "hyphenated": lambda text: text.replace("Ветлугин назвал", "Ветлу-\nгин назвал"),
}


@pytest.mark.parametrize("typing", TYPINGS)
def test_typing_changes_no_result(nlp, typing):
    def outline(doc):
        return [(person.name, len(person.mentions), len(person.pronouns)) for person in doc._.persons]

    assert outline(nlp(TYPINGS[typing](NEWS))) == outline(nlp(NEWS)) != []


def test_reading_in_windows_changes_nothing(nlp, monkeypatch):
    whole = nlp(NEWS * 6)
    monkeypatch.setattr(small_encoder, "WINDOW", 96)
    pieces = nlp(NEWS * 6)
    assert cast(pieces) == cast(whole)
    scores = ([token._.antecedent_score or 0 for token in doc] for doc in (pieces, whole))
    assert next(scores) == pytest.approx(next(scores), abs=2e-4)


@pytest.mark.parametrize("marks", ['"', "!?", "_", "😀"])
def test_the_command_line_takes_an_endless_run_of_marks_as_one_token(marks):
    doc = load()(f"{COURT} {marks * 20}")
    assert (doc[-1].text, list(cast(doc))) == (marks * 20, ["Анна Орлова"])


def test_a_text_over_the_limit_is_refused(nlp, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 50)
    with pytest.raises(ValueError, match="over the limit"):
        nlp(COURT)
