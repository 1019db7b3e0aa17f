"""A text as a row of analysed words, with white space reduced to two flags."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

import numpy as np

from ..russian.morphology import CODES, TRAITS, Word, analyse, code
from .cutting import cut

if TYPE_CHECKING:
    from .speech.structure import Structure

Extent = tuple[int, int]
"""The offsets of a stretch of the untouched text: its first character, and the one after its last."""

SENTENCE_ENDS = (".", "!", "?", "...", "..")
_NARROWEST_PAGE, _WIDEST_PAGE = 35, 130


@cache
def _sorted_codes(keys: tuple[str, ...]) -> np.ndarray:
    return np.sort(np.array(list(map(code, keys)), dtype="uint32"))


def _among(keys: tuple[str, ...], found: np.ndarray) -> np.ndarray:
    codes = _sorted_codes(keys)
    return codes.take(codes.searchsorted(found), mode="clip") == found


def _may_be_surname(word: Word) -> bool:
    return word.capitalised and len(word.key) > 2 and (word.may_be("Surn") or not word.may_be("known"))


class Text:
    """The words of a text. Markup, and spaces of any kind and number, give the same words and flags.

    All the attributes have one entry per word. `starts` and `ends` are offsets into the untouched text, and `glued`
    says whether the word touches the one before it.
    """

    def __init__(self, source: str, tokenised: bool = False) -> None:
        strings, self._kinds, self.starts, self.ends, self.glued, lines = cut(source, tokenised)
        self._types = list(map(analyse, strings))
        self._flags: dict[tuple, np.ndarray] = {}
        self.words: list[Word] = list(map(self._types.__getitem__, self._kinds.tolist()))
        self.new_line = np.ones(len(self), dtype=bool)
        firsts = np.flatnonzero(np.diff(lines)) + 1
        self.new_line[1:] = False
        self.new_line[firsts] = ~self._only_wraps(firsts, lines[firsts] - lines[firsts - 1])

    def _only_wraps(self, firsts: np.ndarray, breaks: np.ndarray) -> np.ndarray:
        """Whether each line goes on with the paragraph before it, given its first word and the breaks before that."""
        wraps = self.has("lower")[firsts] | self.is_any(",")[firsts - 1]
        single = breaks == 1
        if (wraps & single).sum() < max(2, single.sum() / 3):
            return wraps
        # The text is hard-wrapped, so a line also goes on if its first word had no room on the one before.
        lengths = self.ends[firsts - 1] - self.starts[[0, *firsts[:-1]]]
        width = np.percentile(lengths[wraps & single], 90)
        had_no_room = lengths + 2 + self.ends[firsts] - self.starts[firsts] > width
        opens_a_turn = self.is_any("-")[firsts] & self.is_any(*SENTENCE_ENDS, ":")[firsts - 1]
        is_usual_width = _NARROWEST_PAGE <= width <= _WIDEST_PAGE
        return wraps | (single & had_no_room & (lengths <= 1.1 * width) & ~opens_a_turn & is_usual_width)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def traits(self) -> np.ndarray:
        """`Word.traits`, a row for each word."""
        packed = np.frombuffer(b"".join([word.traits for word in self._types]), dtype="uint8")
        return packed.reshape(-1, len(TRAITS))[self._kinds]

    @cached_property
    def codes(self) -> np.ndarray:
        """`Word.codes`, a row for each word."""
        packed = np.frombuffer(b"".join([word.codes for word in self._types]), dtype="<u4")
        return packed.reshape(-1, len(CODES))[self._kinds]

    @cached_property
    def stems(self) -> np.ndarray:
        """Small numbers, equal for words with the same stem."""
        return np.unique(self.codes[:, CODES.index("stem")], return_inverse=True)[1]

    def has(self, trait: str, chance: float = 0.0) -> np.ndarray:
        """Whether each word has a trait with more than this chance. Like that of `is_any`, the array is read-only."""
        flags = self._flags.get((trait, chance))
        if flags is None:
            flags = self._keep((trait, chance), self.traits[:, TRAITS[trait]] > int(255 * chance**0.5))
        return flags

    def is_any(self, *keys: str) -> np.ndarray:
        """Whether each word has one of these keys, going by their hashes."""
        flags = self._flags.get(keys)
        if flags is None:
            flags = self._keep(keys, _among(keys, self.codes[:, 0]))
        return flags

    def has_lemma(self, *lemmas: str) -> np.ndarray:
        """Whether each word's likeliest lemma is one of these."""
        flags = self._flags.get(("lemma", lemmas))
        if flags is None:
            flags = self._keep(("lemma", lemmas), _among(lemmas, self.codes[:, CODES.index("lemma")]))
        return flags

    def _keep(self, question: tuple, flags: np.ndarray) -> np.ndarray:
        flags.setflags(write=False)
        self._flags[question] = flags
        return flags

    @staticmethod
    def previous(flags: np.ndarray) -> np.ndarray:
        """Whether the word before has the flag."""
        shifted = np.zeros(len(flags), dtype=bool)
        shifted[1:] = flags[:-1]
        return shifted

    def elsewhere(self, flags: np.ndarray) -> np.ndarray:
        """Whether another word with the same stem has the flag."""
        return np.bincount(self.stems, flags)[self.stems] > flags

    def key(self, i: int) -> str:
        """The folded form of word `i`; empty beyond the text's ends."""
        return self.words[i].key if 0 <= i < len(self.words) else ""

    def between(self, start_char: int, end_char: int) -> tuple[int, int]:
        """The range of the words that overlap these characters."""
        return int(self.ends.searchsorted(start_char, "right")), int(self.starts.searchsorted(end_char))

    def word_at(self, character: int) -> int:
        """The word that holds this character, else the next one, else the last."""
        return min(int(self.ends.searchsorted(character, "right")), len(self) - 1)

    def extent(self, start: int, end: int) -> Extent:
        """The characters of a range of words."""
        return self.starts.item(start), self.ends.item(end - 1)

    def of_word(self, i: int) -> Extent:
        """The characters of one word."""
        return self.extent(i, i + 1)

    def join(self, start: int, end: int) -> str:
        """Words `start` to `end`, with single spaces where the text has any white space."""
        return "".join(" " * (i > start and not self.glued[i]) + self.words[i].text for i in range(start, end))

    @cached_property
    def sentence_start(self) -> np.ndarray:
        """Whether each word opens a sentence."""
        starts = self.new_line.copy()
        for i in np.flatnonzero(self.is_any(*SENTENCE_ENDS)).tolist():
            after = i + 1
            while after < min(len(self), i + 4) and self.glued[after] and self.key(after) in ('"', ")"):
                after += 1
            first = after
            while first < after + 2 and self.key(first) in ('"', "-", "("):
                first += 1
            # A dot after an initial («Дж. Буш») or before a small letter («тыс. рублей») ends nothing.
            initial = i > 0 and self.words[i - 1].text.istitle() and self.key(i - 1) in ("дж", "вл", "ал")
            if first < len(self) and not initial and not self.words[first].text[:1].islower():
                starts[after] = True
        # An abbreviation keeps its dot, so only a common word with a capital shows the break: «2010 г. Он».
        proper = self.has("Name") | self.has("Surn") | self.has("Geox") | self.has("letter") | self.has("upper")
        common = self.has("title") & self.has("known") & ~proper
        for i in np.flatnonzero(self.has("dotted")[:-1] & common[1:]).tolist():
            # Initials with no surname before them have it after them: «Н. Мороз».
            surname = any(map(_may_be_surname, self.words[max(i - 2, 0) : i]))
            starts[i + 1] |= surname or not (self.words[i].capitalised and self.words[i + 1].may_be("NOUN"))
        return starts

    @cached_property
    def sentence(self) -> np.ndarray:
        """The number of each word's sentence, from 1."""
        return np.cumsum(self.sentence_start)

    @cached_property
    def has_capitals(self) -> bool:
        """Whether any word starts with one."""
        return bool(self.has("title").any())

    @cached_property
    def capitalised_lemmas(self) -> frozenset[str]:
        """Those that have a capital in mid-sentence somewhere."""
        inside = np.flatnonzero(self.has("title") & ~self.sentence_start).tolist()
        return frozenset(self.words[i].lemma for i in inside if self.key(i - 1) not in ('"', "-", ":"))

    @cached_property
    def speech(self) -> "Structure":
        """Who is quoted where."""
        from .speech.structure import find_structure  # It reads a `Text`, so it cannot be imported before one.

        return find_structure(self)

    @property
    def quotation(self) -> np.ndarray:
        """The number of the outermost turn or quoted stretch that each word is in, from 1; 0 in narration."""
        return self.speech.quotation
