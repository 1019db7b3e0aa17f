"""A text as a row of analysed words, with white space reduced to two flags."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from .morphology import CODES, TRAITS, Word, analyse, analyzer, code

_SENTENCE_ENDS = (".", "!", "?", "...", "..")
_LINE_BREAKS = frozenset("\n\r\x0b\x0c\x85\u2028\u2029")


def _join_broken_words(
    strings: Sequence[str], kinds: np.ndarray, ends: np.ndarray
) -> tuple[Sequence[str], np.ndarray, np.ndarray]:
    """A word broken at a line's end («Кали-», «нину») becomes one token, followed by two empty ones."""
    heads = [kind for kind, string in enumerate(strings) if string[-1] in "-\u00ad" and string[-2:-1].isalpha()]
    if not heads:
        return strings, kinds, ends
    strings, kinds, ends, empty = [*strings, ""], kinds.copy(), ends.copy(), len(strings)
    for i in np.flatnonzero(np.isin(kinds[:-2], heads)).tolist():
        head, gap, tail = (strings[kind] for kind in kinds[i : i + 3])
        if head and gap.isspace() and not _LINE_BREAKS.isdisjoint(gap) and tail[:1].isalpha():
            known = analyzer().word_is_known
            # «Салтыков-Щедрин» and «Буш-младший» keep their hyphens.
            compound = tail.istitle() or (len(tail) > 4 and known(tail) and not known(head[:-1].lower() + tail))
            strings.append((head if compound else head[:-1]) + tail)
            kinds[i : i + 3], ends[i] = (len(strings) - 1, empty, empty), ends[i + 2]
    return strings, kinds, ends


class Text:
    """The words of a tokenized text. Spaces of any kind and number give the same words and flags.

    `strings` are the distinct tokens, `kinds` gives each token's place among them, and `starts` and `ends`
    its character offsets. All the attributes have one entry per word.
    """

    def __init__(self, strings: Sequence[str], kinds: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> None:
        strings, kinds, ends = _join_broken_words(strings, kinds, ends)
        self._types = [analyse(string) for string in strings]
        blank = np.array([not word.text for word in self._types], dtype=bool)[kinds]
        newline = np.array([not _LINE_BREAKS.isdisjoint(string) for string in strings], dtype=bool)[kinds]
        self.tokens = np.flatnonzero(~blank)
        """The index of each word's token."""
        self._kinds, self.starts, self.ends = kinds[self.tokens], starts[self.tokens], ends[self.tokens]
        self.words: list[Word] = [self._types[kind] for kind in self._kinds.tolist()]
        self.glued = np.zeros(len(self), dtype=bool)
        """Whether the word touches the one before it."""
        self.glued[1:] = self.starts[1:] == self.ends[:-1]
        self.new_line = np.diff(np.cumsum(newline)[self.tokens], prepend=-1) > 0
        # A line that starts with a small letter or follows a comma only wraps the one before it.
        self.new_line[1:] &= ~(self.has("lower")[1:] | self.is_any(",")[:-1])

    def __len__(self) -> int:
        return len(self.tokens)

    @cached_property
    def traits(self) -> np.ndarray:
        packed = np.frombuffer(b"".join([word.traits for word in self._types]), dtype="uint8")
        return packed.reshape(-1, len(TRAITS))[self._kinds]

    @cached_property
    def codes(self) -> np.ndarray:
        packed = np.frombuffer(b"".join([word.codes for word in self._types]), dtype="<u4")
        return packed.reshape(-1, len(CODES))[self._kinds]

    def has(self, trait: str, chance: float = 0.0) -> np.ndarray:
        return self.traits[:, TRAITS[trait]] > int(255 * chance**0.5)

    def is_any(self, *keys: str) -> np.ndarray:
        if len(keys) == 1:
            return self.codes[:, 0] == code(keys[0])
        wanted = frozenset(keys)
        return np.array([word.key in wanted for word in self._types], dtype=bool)[self._kinds]

    def key(self, i: int) -> str:
        """The folded form of word `i`; empty beyond the text's ends."""
        return self.words[i].key if 0 <= i < len(self.words) else ""

    def join(self, start: int, end: int) -> str:
        """Words `start` to `end`, with single spaces where the text has any white space."""
        return "".join(
            " " * (i > start and not self.glued[i]) + self.words[i].text for i in range(start, end)
        )

    @cached_property
    def sentence_start(self) -> np.ndarray:
        starts = self.new_line.copy()
        for i in np.flatnonzero(self.is_any(*_SENTENCE_ENDS)).tolist():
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
        starts[1:] |= self.has("dotted")[:-1] & (self.has("title") & self.has("known") & ~proper)[1:]
        return starts

    @cached_property
    def sentence(self) -> np.ndarray:
        return np.cumsum(self.sentence_start)

    @cached_property
    def capitalised_lemmas(self) -> frozenset[str]:
        """Those that have a capital in mid-sentence somewhere."""
        inside = np.flatnonzero(self.has("title") & ~self.sentence_start).tolist()
        return frozenset(self.words[i].lemma for i in inside if self.key(i - 1) not in ('"', "-", ":"))

    @cached_property
    def quotation(self) -> np.ndarray:
        """The number of the quotation or dialogue turn that each word is in, from 1; 0 in narration.

        The speaker's tag inside a quotation («Я уйду, — сказал он. — Прощай») is narration.
        """
        numbers = np.zeros(len(self), dtype="int32")
        count = depth = done = 0
        dialogue = tag = False
        for i in np.flatnonzero(self.is_any('"', "-") | self.new_line).tolist():
            numbers[done:i] = count if (depth or dialogue) and not tag else 0
            done, key = i, self.key(i)
            if self.new_line[i]:
                depth, dialogue, tag = 0, key == "-", False
                count += dialogue
            if key == '"' and self._opens(i):
                count += not (depth or dialogue)
                depth += 1
            elif key == '"':
                depth = max(depth - 1, 0)
                tag = tag and dialogue
            elif key == "-" and (depth or dialogue) and not self.new_line[i]:
                if self.key(i - 1) in (",", *_SENTENCE_ENDS) and i + 1 < len(self):
                    tag = not tag and not self.words[i + 1].capitalised
        numbers[done:] = count if (depth or dialogue) and not tag else 0
        return numbers

    def _opens(self, i: int) -> bool:
        mark = self.words[i].text
        return mark in "«„" or (mark != "»" and (not self.glued[i] or self.key(i - 1) in ("(", "[")))
