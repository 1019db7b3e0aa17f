"""The project's own labels of who is who in whole books, given as the words of each character's names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ...names.record import Form, PersonName
from ...russian.diminutives import patronymic_stem
from ...russian.spelling import fold
from .document import Document
from .sources import CORPORA, Source

CAST = "cast"
"""The key of `user_data` under which a converted book has its line of characters."""
FEWEST_MENTIONS = 5
"""A rarer first name that the labels lack may be a form that they missed, so it is left unlabelled."""


def read_casts(source: Source, split: str) -> Iterator[tuple[Document, str]]:
    """Each labelled book of a split, with its line of characters. The file starts by saying how that is written."""
    file = source.labels / f"{source.corpus}.casts.txt"
    for name, cast in re.findall(f"^{split} (.+)\n(.+)", file.read_text("utf-8"), re.MULTILINE):
        yield CORPORA[source.corpus].read(source.root, name), cast


def _keys(words: str) -> frozenset[str]:
    """«Николаич» and «Николаевич» have one key."""
    return frozenset(
        f"child of {stem}" if (stem := patronymic_stem(word)[0]) and word.endswith(("ич", "ыч", "вна")) else word
        for word in re.findall(r"\w\w+", fold(words))
    )


def persons_of(names: Sequence[PersonName], cast: str) -> list[str]:
    """The label of each name, which is empty where the cast does not say."""
    listed, _, unsure = cast.partition("?")
    characters = {own: _keys(own) for own in listed.split(";")}
    counts = Counter(_keys(name.normal) for name in names)

    def label(name: PersonName) -> str:
        keys, form = _keys(name.normal), Form.of(name)
        if len(keys) <= 1 and keys <= _keys(unsure):
            return ""
        if fitting := [own for own, words in characters.items() if keys <= words]:
            starred = [own for own in fitting if f"*{fold(name.normal)} " in f"{fold(own)} "]
            return fitting[0] if len(fitting) == 1 else "".join(starred)
        if form.last and not any(_keys(form.last) <= words for words in characters.values()):
            return form.last
        is_own = not any(keys < other for other in counts) if len(keys) > 1 else counts[keys] >= FEWEST_MENTIONS
        return " ".join(sorted(keys)) if is_own else ""

    labels = {name.normal: name for name in names}
    by_normal = {normal: label(name) for normal, name in labels.items()}
    return [by_normal[name.normal] for name in names]
