"""Judging a Doc against a labelled case. Each function lists what is wrong."""

import json
from pathlib import Path

import pytest

from spacy_corefru.russian.spelling import clean, fold


def load(name):
    lines = (Path(__file__).parent / "data" / name).read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


KNOWN_FAILURES = {(case["check"], case["text"]) for case in load("known_failures.jsonl")}


def each(check, cases):
    failing = pytest.mark.xfail(strict=True, reason="listed in known_failures.jsonl")
    return [
        pytest.param(case, id=case["kind"], marks=[failing] * ((check, case["text"]) in KNOWN_FAILURES))
        for case in cases
    ]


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
        if "name" in expected and plain(person.name) != plain(expected["name"]):
            faults.append(f"the headword is {person.name}")
        descriptors = list(map(plain, person.descriptors))
        if "descriptor" in expected and plain(expected["descriptor"]) not in (descriptors or [None]):
            faults.append(f"the descriptors are {descriptors}")
        # A case locates the words of «Андрей&nbsp;Ковалёв» one by one.
        later_words = sum(case["text"][:start].endswith("&nbsp;") for start in expected["starts"][1:])
        if len(person.mentions) != len(expected["mentions"]) - later_words:
            faults.append(f"{person.name} has the mentions {person.mentions}")
    if not faults and sorted(seen) != sorted(person.id for person in doc._.persons):
        faults.append(f"the persons are {[person.name for person in doc._.persons]}")
    return faults


def pronoun_faults(doc, case):
    faults = []
    for expected in case["pronouns"]:
        token = token_at(doc, expected["at"])
        heads, wanted = [head.text for head in token._.antecedents], expected["antecedents"]
        if len(heads) != len(wanted) or not all(set(heads) & set(acceptable) for acceptable in wanted):
            faults.append(f"{token.text} points to {heads}")
    return faults


def token_at(doc, character):
    return doc.char_span(character, character + 1, alignment_mode="expand")[0]


def reference_faults(doc, case):
    faults = []
    for expected in case.get("refers", ()):
        found = token_at(doc, expected["at"])._.person
        index = expected.get("person", expected.get("not"))
        named = None if index is None else token_at(doc, case["persons"][index]["starts"][0])._.person
        if (found == named) != ("person" in expected):
            faults.append(f"{expected['word']} is {found and found.name}")
    return faults


def quote_faults(doc, case):
    faults = []
    for expected in case["quotes"]:
        around = [q for q in doc._.quotes if any(s.start_char <= expected["at"] < s.end_char for s in q.spans)]
        if bool(around) != expected.get("quoted", True):
            faults.append(f"{expected['word']} is in {len(around)} quotations")
        elif around:
            index, found = expected["speaker"], around[-1].speaker
            named = None if index is None else token_at(doc, case["persons"][index]["starts"][0])._.person
            if found != named or (index is not None and named is None):
                faults.append(f"{expected['word']} is said by {found and found.name}")
    return faults
