"""What all the finders of speech ask of a text's words."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...russian.pronouns import I_FORMS, WE_FORMS, YOU_FORMS
from ...russian.word_lists import word_table
from ..text import Text

WORDS = word_table("speech")
_CUES = (*WORDS["reports"], *WORDS["says"], *WORDS["relays"])


class Clues:
    """Each array has a flag for each word."""

    def __init__(self, text: Text) -> None:
        self.text = text
        verb = text.has("VERB", 0.3)
        predicate = verb | text.has("ADJS", 0.2) | text.has("PRTS", 0.2)
        self.cue = text.has_lemma(*_CUES) & predicate
        """A verb of speech, or a short adjective that does its work: «уверен»."""
        self.finite = (verb & (text.has("lower") | text.has("VERB", 0.8))) | self.cue
        self.narrates = self.finite & (text.has("past") | text.has("3per") | ~verb)
        """A form in which an author tells of someone."""
        self.first_person = text.is_any(*I_FORMS)
        self.second_person = text.is_any(*YOU_FORMS) | (verb & (text.has("2per", 0.5) | text.has("impr", 0.7)))
        self.personal = self.first_person | self.second_person | text.is_any(*WE_FORMS) | text.has("1per", 0.7)
        self.dash = text.is_any("-") & ~_is_hyphen(text)
        self._sentence_starts = [*np.flatnonzero(text.sentence_start).tolist(), len(text)]
        self.paragraph_starts = [i for i in np.flatnonzero(text.new_line).tolist() if not self._is_wrapped_tag(i)]

    def _is_wrapped_tag(self, i: int) -> bool:
        """A line may break before the author's words: «— Где ты?», «— спросил он»."""
        if not 0 < i < len(self.text) - 1 or not self.dash[i] or self.text.words[i + 1].capitalised:
            return False
        return bool(self.narrates[i + 1 : i + 4].any()) and self.text.key(i - 1) in ("!", "?", "...", "..", '"')

    def paragraphs(self) -> Iterator[tuple[int, int]]:
        """The range of each."""
        return pairwise([*self.paragraph_starts, len(self.text)])

    def sentence_around(self, i: int) -> tuple[int, int]:
        """The range of the sentence that has this word."""
        place = bisect_right(self._sentence_starts, i)
        return self._sentence_starts[place - 1], self._sentence_starts[place]


def _is_hyphen(text: Text) -> np.ndarray:
    """Whether each word touches a word on both sides, as the mark in «кто-то» does."""
    word = ~text.has("mark")
    touches_next = np.append(text.glued[1:] & word[1:], False)
    return text.glued & text.previous(word) & touches_next


def where(flags: np.ndarray, start: int, end: int) -> list[int]:
    """The words of a range that have a flag."""
    return (flags[start:end].nonzero()[0] + start).tolist()
