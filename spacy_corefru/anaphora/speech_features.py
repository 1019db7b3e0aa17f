"""What the pronoun ranker is told of speech: who says the pronoun, to whom, and where its candidate was named."""

import numpy as np

from ..models.ranker import Pairs
from ..russian.pronouns import WE_FORMS
from ..text.speech.record import NARRATION, Style
from ..text.text import Text
from .candidates import Candidates
from .sources import Source, SourceKind, find_sources

SPEECH_FEATURES = 40
LONGEST_POST = 8
_NOBODY = -2


class SpeechFeatures:
    """Arrays by speech have a last entry for NARRATION."""

    def __init__(self, text: Text, candidates: Candidates) -> None:
        self.text, self.candidates = text, candidates
        speeches, direct = text.speech.speeches, text.speech.direct
        self.style = np.array([*(speech.style for speech in speeches), -1])
        self.in_dialogue = np.isin(self.style, (Style.DASH, Style.LABEL))[direct]
        """For each word, whether it is spoken in a turn."""
        self.told = np.cumsum(text.sentence_start & (text.quotation == 0))
        """For each word, how many sentences of narration have started."""
        self.framed, self.reported = np.full((2, len(text)), NARRATION)
        for i, speech in enumerate(speeches):
            for frame in speech.frames:
                self.framed[frame.start : frame.end] = i
            for start, end in speech.parts if speech.style == Style.REPORTED else ():
                self.reported[start:end] = i
        self.starts = np.array([speech.start for speech in speeches], dtype=int)
        sources = [*find_sources(text, candidates.names), None]
        self.source = np.array([_NOBODY if own is None else own.head for own in sources])
        self.is_named = np.array([own is not None and own.kind == SourceKind.NAME for own in sources])
        self.entity = np.full(len(text) + 2, _NOBODY)
        """That of each word which is a candidate."""
        alone = candidates.members == 1
        self.entity[candidates.last[alone]] = candidates.entity[alone]
        called = np.flatnonzero(text.speech.vocative & (self.entity[:-2] != _NOBODY))
        self.called = np.full(len(sources), _NOBODY)
        self.called[direct[called]] = self.entity[called]
        self._note_posts(sources)

    def _note_posts(self, sources: list[Source | None]) -> None:
        """Note what each person belongs to, as «глава Росстата Рогов» does to Росстат: that is often his «мы»."""
        text, size = self.text, len(self.candidates.heads)
        is_proper = text.has("Geox", 0.3) | text.has("latin") | (text.has("title") & ~text.sentence_start)
        self.is_proper = is_proper[self.candidates.last] & (self.candidates.name < 0)
        """For each candidate, whether it is the name of a place or an organisation."""
        self.is_frequent = np.bincount(self.candidates.entity)[self.candidates.entity] > 3
        self.in_post = np.zeros(len(text) + 2, dtype=bool)
        posts = set()
        for name in self.candidates.names if len(self.starts) else ():
            first = max(name.start - LONGEST_POST, 0) if name.descriptor is None else name.descriptor
            words = [i for i in range(first + 1, name.start) if text.sentence[i] == text.sentence[name.start]]
            self.in_post[words] = name.descriptor is not None
            posts |= {self.entity[name.head] * size + own for own in self.entity[words].tolist() if own != _NOBODY}
        self.posts = np.array(sorted(posts), dtype=int)
        self.has_members = np.isin(self.candidates.entity, self.entity[self.in_post])
        self.is_body = self.is_proper | self.has_members
        # A source that is a pronoun or a title, or none at all, is mostly the last one that was named.
        named = np.where(self.is_named, np.arange(len(sources)), 0)
        self.last_named = self.entity[self.source[np.maximum.accumulate(named)]]

    def columns(self, pairs: Pairs, rows: np.ndarray, real: np.ndarray) -> list[np.ndarray]:
        """The features of these pairs. `rows` has each one's place among the candidates, if it is `real`."""
        if not len(self.starts):
            return [np.zeros(len(real), dtype=bool)] * SPEECH_FEATURES
        anaphor, direct = pairs.anaphor, self.text.speech.direct
        spoken, framed, reported = direct[anaphor], self.framed[anaphor], self.reported[anaphor]
        own = np.where(spoken != NARRATION, spoken, np.where(framed != NARRATION, framed, reported))
        about_anaphor = [
            spoken != NARRATION,
            self.in_dialogue[anaphor],
            framed != NARRATION,
            reported != NARRATION,
            self.source[framed] == anaphor,
            self.source[own] != _NOBODY,
            self.is_named[own],
            np.full(len(real), self.in_dialogue.any()),
        ]
        entity = self.candidates.entity[rows]
        about_pair = [*self._place(pairs, own), *self._part(pairs, entity, own), *self._body(pairs, rows, own)]
        return about_anaphor + [real & column for column in about_pair]

    def _place(self, pairs: Pairs, own: np.ndarray) -> list[np.ndarray]:
        """Where the candidate stands. `own` is the speech that the anaphor is in or goes with."""
        anaphor, head, direct = pairs.anaphor, pairs.last, self.text.speech.direct
        is_spoken, is_told = direct[head] != NARRATION, direct[anaphor] == NARRATION
        told = np.abs(self.told[anaphor] - self.told[head])
        turns = np.abs(self.starts.searchsorted(anaphor, "right") - self.starts.searchsorted(head, "right"))
        in_own_frame = (own != NARRATION) & (self.framed[head] == own)
        return [
            is_spoken,
            is_spoken & (direct[head] == direct[anaphor]),
            is_told & self.in_dialogue[head],
            ~is_spoken & self.in_dialogue[anaphor],
            np.bincount(pairs.entity, ~is_spoken)[pairs.entity] == 0,
            np.bincount(pairs.entity, is_spoken)[pairs.entity] == 0,
            self.text.speech.vocative[head],
            in_own_frame,
            in_own_frame & (head < self.source[own]) & (head > self.source[own] - 8),  # «глава компании Рогов»
            self.source[self.framed[head]] == head,
            *(told >= bound for bound in (1, 2, 4)),
            *(turns >= bound for bound in (1, 2, 3)),
        ]

    def _body(self, pairs: Pairs, rows: np.ndarray, own: np.ndarray) -> list[np.ndarray]:
        """Whether the candidate is something for which the speaker may say «мы»."""
        text, head, entity = self.text, pairs.last, self.candidates.entity[rows]
        says_we, size = text.is_any(*WE_FORMS)[pairs.anaphor], len(self.candidates.heads)
        columns = [
            self.is_proper[rows],
            text.has("Geox", 0.3)[head],
            self.has_members[rows],
            np.isin(self.last_named[own] * size + entity, self.posts),
            np.isin(self.last_named[own] * size + entity, self.posts) & self.is_proper[rows],
            (head > self.source[own]) & (head <= self.source[own] + 4),  # «сказал глава компании»
            text.has("plur", 0.5)[head] & text.has("anim", 0.5)[head],
            self.is_frequent[rows],
        ]
        return [says_we & column for column in columns]

    def _part(self, pairs: Pairs, entity: np.ndarray, own: np.ndarray) -> list[np.ndarray]:
        """Whether the candidate speaks or is called in the anaphor's speech and in those around it."""
        at = np.where(own != NARRATION, own, self.starts.searchsorted(pairs.anaphor))

        def speech(offset: int) -> np.ndarray:
            return np.where((at + offset >= 0) & (at + offset < len(self.starts)), at + offset, NARRATION)

        return [
            self.source[own] == pairs.last,
            self.entity[self.source[own]] == entity,
            *(self.entity[self.source[speech(offset)]] == entity for offset in (-2, -1, 1)),
            self.called[own] == entity,
            *(self.called[speech(offset)] == entity for offset in (-1, 1)),
        ]
