"""Second thoughts on the tagger's verdicts, from the rest of the text."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..russian.declension import FIRST, LAST, PATRONYMIC
from ..russian.diminutives import common_genders
from ..russian.lexicon import Lexicon
from ..russian.spelling import fold
from ..text.text import Text
from .boundaries import is_name, may_name
from .division import Range
from .record import Mention
from .roles import looks_slavic, word_readings

LONE_WORD_CHANCE = 0.8
_MAIN_CHARACTER = 10


def without_stray_words(text: Text, ranges: Sequence[Range], chances: np.ndarray) -> list[Range]:
    """Drop the names of one word that nothing else in the text bears out, if they are doubtful.

    `chances` is the tagger's belief in each word.
    """
    stems = text.stems
    inside = [i for start, end in ranges for i in range(start, end) if end - start > 1 or not text.sentence_start[i]]
    borne_out = Counter(stems[inside].tolist())

    def stray(i: int) -> bool:
        word, opening = text.words[i], bool(text.sentence_start[i])
        if borne_out[stems[i]] > (not opening):
            return False
        # «Учебник написал...»: a common word has its capital only for opening the sentence.
        common = not may_name(word) and not common_genders(word.key) and not re.search("[ое]ва?$|ина?$", word.key)
        return (opening and common) or (chances[i] < LONE_WORD_CHANCE and not _is_typical(word.key))

    return [(start, end) for start, end in ranges if end - start > 1 or not stray(start)]


def _is_typical(form: str) -> bool:
    """Whether the word is a common first name or patronymic, or a listed or Slavic surname."""
    return looks_slavic(form) or any(option.score > -1.6 for own in word_readings(form).values() for option in own)


def missed_names(text: Text, mentions: Sequence[Mention], lexicon: Lexicon, chances: np.ndarray) -> list[Range]:
    """The untagged words that are forms of this text's names, or plain first names."""
    free = text.has("title") & ~text.has("letter")
    sure: Counter[tuple[str, str]] = Counter()
    for mention in mentions:
        free[mention.start : mention.end] = False
        name = mention.name
        if (name.first and (name.last or name.patronymic)) or chances[mention.start] > 0.95:
            for role, part in ((FIRST, name.first), (PATRONYMIC, name.patronymic), (LAST, name.last)):
                for word in re.findall(r"\w\w+", fold(part or "")):
                    sure[role, word] += 1
    beginnings = {lemma[:length] for _, lemma in sure for length in (1, 2, 3)}
    # «Ксения» can be nothing but a name, so the tagger need only allow it.
    plain = free & text.has("Name", 0.99) & ~text.has("Geox") & (chances > 0.01)
    firsts = {
        i for i in np.flatnonzero(plain).tolist() if common_genders(text.words[i].lemma) and text.key(i - 1) != '"'
    }
    found = [(i, i + 1) for i in sorted(firsts) if is_name(text, i, i + 1, lexicon)]
    for i in np.flatnonzero(free).tolist():
        key = text.key(i)
        if i not in firsts and key[: min(max(len(key) - 3, 1), 3)] in beginnings:
            options = ((role, option) for (role, _), own in word_readings(key).items() for option in own)
            count = max((sure[role, option.lemma] for role, option in options if option.score > -9), default=0)
            if count and _may_be_alone(text, i, float(chances[i]), count) and is_name(text, i, i + 1, lexicon):
                found.append((i, i + 1))
    return found


def _may_be_alone(text: Text, i: int, chance: float, mentions: int) -> bool:
    """«Мороз усилится», «во Владимире» and «„Форд“» are no persons, even if the text has such a person."""
    word = text.words[i]
    if text.key(i - 1) in ("в", "во") or text.key(i - 1) == text.key(i + 1) == '"':
        return chance > 0.15
    if word.may_be("Geox"):
        return chance > 0.15 or (mentions >= _MAIN_CHARACTER and text.key(i - 1) not in ("из", "до", "под"))
    if word.may_be("known") and word.chance("Name") + word.chance("Surn") + word.chance("Patr") < 0.9:
        # «Любовь к морю» and «Любовь горожан» have dependants, as a name does not.
        after = text.words[min(i + 1, len(text) - 1)]
        dependant = after.chance("PREP") > 0.5 or (after.may_be("gent") and after.chance("NOUN") > 0.5)
        doubtful = text.sentence_start[i] and (dependant or not common_genders(word.key))
        return chance > (0.03 if doubtful else 0.002)
    return chance > 0.002 or mentions >= _MAIN_CHARACTER
