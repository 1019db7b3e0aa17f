"""The words that can head a mention, with what ties them to each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..anaphora.candidates import NOT_A_PRONOUN, OTHER_PRONOUN, Named, find_anaphors, word_candidates
from ..russian.morphology import CODES
from ..russian.pronouns import PLURAL
from ..text.speech.record import Style
from ..text.text import Text

NOBODY = -1
LONGEST_ACRONYM = 5


@dataclass
class Heads:
    """One entry for each head, in text order. Keys are small integers, equal where the heads are alike."""

    words: np.ndarray
    person: np.ndarray
    """For a name and for the job before it, the person; else NOBODY."""
    is_name: np.ndarray
    personal: np.ndarray
    """Whether it can mean one person: «министр» can, «компания» and «министры» cannot."""
    classes: np.ndarray
    entity: np.ndarray
    lemma: np.ndarray
    stem: np.ndarray
    acronym: np.ndarray
    """Equal for «ЦБ», «Центробанк» and «Центральный банк»."""

    def __len__(self) -> int:
        return len(self.words)


def find_heads(text: Text, names: list[Named], others: np.ndarray | None = None) -> Heads:
    """The nouns and names of a text. `others` flags words that a network adds: «там», «это», «пятеро», «2018».

    Such a network also knows better than the dictionary which singulars can mean a person: «звезда», «погибший».
    """
    candidates = word_candidates(text, find_anaphors(text), names)
    is_head = candidates.chosen & (candidates.kind == NOT_A_PRONOUN)
    if others is not None:
        is_free = np.isin(candidates.kind, (NOT_A_PRONOUN, OTHER_PRONOUN)) & ~text.has("mark")
        for mention in names:
            is_free[mention.start : mention.end] = False
        is_head |= others & is_free
    words = np.flatnonzero(is_head)
    name = candidates.name[words]
    persons = {mention.head: mention.person for mention in names if mention.person is not None}
    person = np.array([persons.get(head, NOBODY) for head in name.tolist()], dtype=int)
    lemma, stem = (
        np.unique(text.codes[words, CODES.index(code)], return_inverse=True)[1] for code in ("lemma", "stem")
    )
    personal = (person != NOBODY) | ((text.has("anim", 0.1) & text.has("sing") & text.has("known"))[words] & (name < 0))
    classes, entity = candidates.classes[words], np.unique(candidates.entity[words], return_inverse=True)[1]
    if others is not None:
        personal |= classes != PLURAL
    return Heads(words, person, name == words, personal, classes, entity, lemma, stem, _acronyms(text, words))


def with_long_titles(text: Text, heads: Heads, names: list[Named], edges: Mapping[int, tuple[int, int]]) -> Heads:
    """Give each name's person to the job that opens its phrase: «командующий войсками округа генерал Рогов»."""
    person = heads.person.copy()
    for name in (name for name in names if name.person is not None):
        row = int(heads.words.searchsorted(edges[name.head][0]))
        if heads.words[row] < name.start and person[row] == NOBODY and text.words[heads.words[row]].may_be("anim"):
            person[row] = name.person
    return replace(heads, person=person)


def without_turn_takers(text: Text, heads: Heads) -> Heads:
    """Keep the author's words of a dash dialogue from describing a person, which `quote_speakers` judges better.

    In news, «сказал министр» is the person just named. In a story, «сказал рыжий» is as likely someone else.
    """
    is_framing = np.zeros(len(text), dtype=bool)
    for frame in (frame for speech in text.speech.speeches if speech.style == Style.DASH for frame in speech.frames):
        is_framing[frame.start : frame.end] = True
    return replace(heads, personal=heads.personal & (~is_framing[heads.words] | (heads.person != NOBODY)))


def _acronyms(text: Text, words: np.ndarray) -> np.ndarray:
    keys = np.arange(len(words))
    short: dict[str, int] = {}
    for row in np.flatnonzero(text.has("upper")[words]).tolist():
        if len(key := text.key(words[row])) <= LONGEST_ACRONYM:
            keys[row] = short.setdefault(key, row)
    first_letters = {key[0] for key in short}
    adjective = (text.has("ADJF", 0.3) | text.has("PRTF", 0.3)).tolist()
    for row, i in enumerate(words.tolist() if short else ()):
        start = i
        while start > max(i - 3, 0) and adjective[start - 1]:
            start -= 1
        for first in range(start, i + 1):
            word = text.words[first]
            if word.key[0] in first_letters and not word.may_be("upper"):
                letters = "".join(
                    own.key[0] for own in text.words[first : first + 7] if len(own.key) > 2 or own.may_be("mark")
                )
                options = [letters[:length] for length in range(LONGEST_ACRONYM, max(i - first, 1), -1)]
                # «Центробанк» holds its second initial inside.
                options += (
                    [word.key[0] + letter for letter in word.key[3:-2]] if first == i and word.capitalised else []
                )
                keys[row] = next((short[option] for option in options if option in short), keys[row])
    return keys
