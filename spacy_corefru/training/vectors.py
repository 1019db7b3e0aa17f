"""Cut the teacher's word vectors down to the table that ships."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..models.vectors import SCALE, WIDTH, Vectors
from ..models.weights import dump_arrays
from ..russian.morphology import analyse, code
from ..russian.spelling import fold

MOST_WORDS = 150_000
FREQUENT_FORM = 5


def build_vectors(teacher: Vocab, docs: Iterable[Doc], file: Path) -> None:
    """Keep the frequent forms of the training texts, and the commonest lemmas to stand for the others."""
    tokens = Counter(token.text for doc in docs for token in doc)
    forms: Counter[str] = Counter()
    lemmas: Counter[str] = Counter()
    for token, count in tokens.items():
        word = analyse(token)
        forms[word.key] += count
        lemmas[word.lemma] += count
    rows = {fold(teacher.strings[key]): row for key, row in sorted(teacher.vectors.key2row.items(), key=_row)}
    frequent = Counter({form: count for form, count in forms.items() if count >= FREQUENT_FORM})
    words = [word for word, _ in (lemmas | frequent).most_common() if word in rows and code(word)]
    words = words[:MOST_WORDS]
    by_code = {code(word): rows[word] for word in reversed(words + _unseen_nouns(rows, set(words)))}
    keys = sorted(by_code)
    table = np.zeros((len(keys) + 1, WIDTH), dtype="int8")
    if keys:
        data, seen = np.asarray(teacher.vectors.data), {code(word) for word in words}
        reduced = _reduce(data[[by_code[key] for key in keys]], np.array([key in seen for key in keys]))
        table[1:, : reduced.shape[1]] = np.round(reduced * SCALE).clip(-127, 127)
    vectors = Vectors(np.array([0, *keys], dtype="uint32"), table)
    file.write_bytes(dump_arrays(vectors.to_arrays()))
    print(f"vectors: {len(keys)} words")


def _unseen_nouns(rows: dict[str, int], seen: set[str]) -> list[str]:
    """Fill the table with nouns and unlisted words, taking a word with more forms to be the commoner."""
    forms = Counter(word[:-1] for word in rows) + Counter(word[:-2] for word in rows)
    words = (
        analyse(word)
        for word in rows
        if word not in seen and word.isalpha() and code(word) and analyse(word).key == word
    )
    nouns = [word.key for word in words if word.lemma == word.key and (word.may_be("NOUN") or not word.may_be("known"))]
    return sorted(nouns, key=lambda word: -forms[word] - forms[word[:-1]] / 2)[: MOST_WORDS - len(seen)]


def _row(item: tuple[int, int]) -> int:
    """Of «все» and «всё», which fold to one key, the earlier row wins."""
    return -item[1]


def _reduce(table: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Project on the principal components of the words that training sees."""
    centred = table - table[seen].mean(axis=0)
    axes = np.linalg.eigh((centred[seen].T @ centred[seen]).astype("float64"))[1][:, ::-1][:, :WIDTH]
    # An axis has no direction of its own, and each workflow must build the same table.
    reduced = centred @ (axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]))
    return 0.7 * reduced / (reduced[seen].std() or 1)
