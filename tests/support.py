"""What many tests share."""

import json
from importlib.util import find_spec
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parent.parent
COMPONENTS = ("person_mentions", "name_coref", "pronoun_anaphora")
ALL = (*COMPONENTS, "noun_coref", "quote_speakers")
TALK = """Олег Рогов догнал Анну Котову у ворот.
— Анна, — спросил он, — ты взяла мой зонт?
— Взяла, — ответила она.
— Так верни его.
Котова объяснила, что зонт сломан."""
MARKUP = '</script><img src=x onerror="document.title=1"><script>document.title=1</script><!--'
COURT = "Суд оправдал Анну Орлову. Она поблагодарила адвоката, и Орловой вернули паспорт."
COUPLE = "Игорь Назаров и Елена Суркова поженились в июне. Они познакомились в университете."
NEWS = (ROOT / "spacy_corefru" / "example.txt").read_text("utf-8")


def needs_transformer(test):
    is_missing = not all(map(find_spec, ("torch", "transformers", "psutil")))
    return pytest.mark.transformer(pytest.mark.skipif(is_missing, reason="needs the transformer extra")(test))


def pipeline(*names, **configs):
    nlp = spacy.blank("ru")
    for name in names or COMPONENTS:
        nlp.add_pipe(name, config=configs.get(name, {}))
    return nlp


def snapshot(doc):
    """All that the public interface shows, as plain data."""
    return {
        "groups": {
            key: (
                [(span.start_char, span.end_char, span.label_) for span in group],
                list(group.attrs.get("includes", ())),
            )
            for key, group in doc.spans.items()
        },
        "names": [span._.person_name for span in doc.spans.get("person_mentions", ())],
        "persons": [
            (
                repr(person),
                [span.start for span in person.mentions],
                [span.start for span in (*person.pronouns, *person.descriptions)],
            )
            for person in doc._.persons
        ],
        "quotes": [
            (
                [span.start for span in quote.spans],
                quote.kind,
                repr(quote.speaker),
                str(quote.source),
                repr(quote.addressees),
                quote.score,
            )
            for quote in doc._.quotes
        ],
        "tokens": [
            (token._.person and token._.person.id, [head.i for head in token._.antecedents], token._.antecedent_score)
            for token in doc
        ],
    }


def cast(doc):
    return {person.name: [span.text for span in person.mentions] for person in doc._.persons}


def found(output):
    """The id and the persons' names of each record that `corefru annotate` printed."""
    records = map(json.loads, output.splitlines())
    return [(record["id"], [person["name"] for person in record["persons"]]) for record in records]


def links(doc):
    return [(token.text, *(head.text for head in token._.antecedents)) for token in doc if token._.antecedents]
