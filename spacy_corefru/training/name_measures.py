"""The measures of names beside factRuEval's: a novel's cast, the name words of posts, and declension."""

import re
from collections import Counter
from collections.abc import Iterable

from spacy.language import Language
from spacy.training import Example

from ..document.names import read_names
from ..evaluation.counts import Counts, Scores, summary
from ..evaluation.scorers import person_answers
from ..names.strings import inflect_name
from ..russian.morphology import CASE_NAMES
from ..russian.spelling import fold
from .corpora.document import Document
from .corpora.name_lists import GENDER_MARKS, read_rows
from .corpora.sources import Source

LEADING_CHARACTERS = 20
WHOLE = 0.9
_WORD = re.compile(r"\S+")
_CASES = dict(zip(("рд", "дт", "вн", "тв", "пр"), CASE_NAMES[1:], strict=True))


def whole_characters(example: Example) -> int:
    """Of the most named characters, how many have one person that holds nearly all their names, and few others."""
    gold, found = person_answers(example)
    overlaps, sizes = Counter(own for own in zip(gold, found, strict=True) if own[1] is not None), Counter(found)
    leading = dict(Counter(gold).most_common(LEADING_CHARACTERS))
    return sum(
        character in leading and count >= WHOLE * max(leading[character], sizes[person])
        for (character, person), count in overlaps.items()
    )


def name_word_scores(nlp: Language, documents: Iterable[Document]) -> Scores:
    """Each line is a text of its own. A word counts if it is in a name, whatever its edges, and is no @handle."""
    counts = []
    for document in documents:
        start, name_words = 0, _name_words(document)
        for line in document.text.splitlines(keepends=True):
            gold = [(low - start, high - start) for low, high in name_words if 0 <= low - start < len(line)]
            gold, doc = [own for own in gold if line[own[0]] != "@"], nlp(line)
            extents = [own.extent for own in read_names(doc)]
            words = [(token.idx, token.idx + len(token)) for token in doc if token.text[0].isalpha()]
            found = [word for word in words if _overlaps(word, extents)]
            right, recalled = sum(_overlaps(own, gold) for own in found), sum(_overlaps(own, found) for own in gold)
            counts.append(Counts(right, len(found), recalled, len(gold)))
            start += len(line)
    return summary(counts)


def _name_words(document: Document) -> list[tuple[int, int]]:
    words = (word for own in document.names for word in _WORD.finditer(document.text, own.start, own.end))
    return [(own.start, own.end) for own in document.parts] or [word.span() for word in words]


def _overlaps(extent: tuple[int, int], others: list[tuple[int, int]]) -> bool:
    return any(start < extent[1] and extent[0] < end for start, end in others)


def declension_scores(source: Source, split: str) -> Scores:
    """For each list, the share of its oblique singular forms that `inflect_name` gives, told the gender."""
    scores = {}
    for name in source.documents(split):
        forms: dict[tuple[str, str, str], set[str]] = {}
        for row in read_rows(source.root, name):
            gender, *marks = row.get("grammemes", "").split(",")
            for own in GENDER_MARKS.get(gender, ()) if marks[:1] == ["ед"] and marks[-1] in _CASES else ():
                forms.setdefault((row["lemma"].title(), _CASES[marks[-1]], own), set()).add(fold(row["word"]))
        right = sum(
            fold(inflect_name(lemma, case, gender=own)) in forms[lemma, case, own] for lemma, case, own in forms
        )
        scores[name] = {"right": round(right / max(len(forms), 1), 4), "gold": len(forms)}
    return scores
