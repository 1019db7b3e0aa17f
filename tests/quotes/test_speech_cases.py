"""Model-written, model-labelled texts with speech. Those that fail today are listed, strictly."""

import pytest
from hard_cases import each, load, person_faults, quote_faults, reference_faults

CASES = load("speech.jsonl")


@pytest.mark.parametrize("case", each("speech", CASES))
def test_speech(whole, case):
    doc = whole(case["text"])
    assert person_faults(doc, case) + reference_faults(doc, case) + quote_faults(doc, case) == []
