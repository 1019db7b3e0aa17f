import re

from support import ROOT

from spacy_corefru.russian.dictionary import listed_entry, parses


def test_the_dictionary_tables_read_as_pymorphy_reads_them():
    forms = set(re.findall(r"[а-яё]{2,}", (ROOT / "tests" / "data" / "more_cases.jsonl").read_text("utf-8").lower()))
    entries = {form: entry for form in forms if (entry := listed_entry(form))}
    assert len(entries) > 1000
    for form, entry in entries.items():
        _, tags, lemmas, scores, _ = zip(*parses(form), strict=True)
        assert entry.lemma == lemmas[0], form
        assert sorted(zip(entry.tags, entry.scores, strict=True)) == sorted(zip(map(str, tags), scores, strict=True))
