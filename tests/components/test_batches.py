import random
import re

import pytest
from support import COUPLE, COURT, NEWS, cast, pipeline, snapshot

from spacy_corefru import limits

SENTENCES = re.split(r"(?<=\.)\s+", f"{NEWS} {COURT} {COUPLE}")


def test_a_doc_does_not_depend_on_its_batch(full):
    nlp, rng = full, random.Random(0)
    texts = [" ".join(rng.sample(SENTENCES, rng.randrange(6))) for _ in range(40)]
    assert [snapshot(doc) for doc in nlp.pipe(texts, batch_size=7)] == [snapshot(nlp(text)) for text in texts]


def test_a_doc_that_fails_spares_its_batch(monkeypatch):
    nlp, failed, texts = pipeline(), [], [COURT, NEWS, COURT]
    monkeypatch.setattr(limits, "MOST_CHARACTERS", len(COURT))
    with pytest.raises(ValueError, match="over the limit"):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(doc.text for doc in docs))
    assert [list(cast(doc)) for doc in nlp.pipe(texts)] == [["Анна Орлова"]] * 2
    assert failed == [NEWS]
