"""Model-written, model-labelled texts. Each is a test; those that fail today are listed, strictly."""

import pytest
from hard_cases import each, load, person_faults, pronoun_faults

HARD, MORE = load("hard_cases.jsonl"), load("more_cases.jsonl")


@pytest.mark.parametrize("case", each("persons", HARD + MORE))
def test_persons(nlp, case):
    assert person_faults(nlp(case["text"]), case) == []


@pytest.mark.parametrize("case", each("pronouns", [case for case in HARD + MORE if case["pronouns"]]))
def test_pronouns(nlp, case):
    assert pronoun_faults(nlp(case["text"]), case) == []


@pytest.mark.parametrize(("about_pronouns", "share"), [(False, 0.97), (True, 0.9)])
def test_enough_hard_cases_pass(nlp, about_pronouns, share):
    docs = [(nlp(case["text"]), case) for case in HARD if case["kind"].startswith("pronoun") == about_pronouns]
    passed = [not person_faults(doc, case) and not pronoun_faults(doc, case) for doc, case in docs]
    assert sum(passed) >= share * len(passed)
