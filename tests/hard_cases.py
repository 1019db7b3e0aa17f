"""Judging a Doc against a labelled case. Each function lists what is wrong."""

import json
from pathlib import Path

from spacy_corefru.russian.spelling import clean, fold


def load(name):
    lines = (Path(__file__).parent / "data" / name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def plain(value):
    return value and fold(clean(value))


def person_faults(doc, case):
    faults, seen = [], []
    for expected in case["persons"]:
        owners = set()
        for mention, start in zip(expected["mentions"], expected["starts"], strict=True):
            spans = [
                s for s in doc.spans["person_mentions"] if s.start_char < start + len(mention) and start < s.end_char
            ]
            owners |= {span._.person for span in spans} or {None}
        if len(owners) != 1 or None in owners:
            faults.append(f"{expected['mentions']} are {[owner and owner.name for owner in owners]}")
            continue
        (person,) = owners
        seen.append(person.id)
        for key in ("first", "patronymic", "last", "gender"):
            unchecked = key not in expected or (key == "gender" and expected[key] is None)
            if not unchecked and plain(getattr(person, key)) != plain(expected[key]):
                faults.append(f"{key} is {getattr(person, key)}, not {expected[key]}")
        if len(person.mentions) != len(expected["mentions"]):
            faults.append(f"{person.name} has the mentions {person.mentions}")
    if not faults and sorted(seen) != sorted(person.id for person in doc._.persons):
        faults.append(f"the persons are {[person.name for person in doc._.persons]}")
    return faults


def pronoun_faults(doc, case):
    faults = []
    for expected in case["pronouns"]:
        token = doc.char_span(expected["at"], expected["at"] + 1, alignment_mode="expand")[0]
        heads, wanted = [head.text for head in token._.antecedents], expected["antecedents"]
        if len(heads) != len(wanted) or not all(set(heads) & set(acceptable) for acceptable in wanted):
            faults.append(f"{token.text} points to {heads}")
    return faults
