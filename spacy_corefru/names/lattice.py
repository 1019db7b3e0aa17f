"""Every way to cut and read the names of a text, scored by one model.

A range has a probability for each reading, from the dictionary, its place and the other mentions. How well it reads is
then one of the features by which ranges are chosen.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..models.feature_weights import Features, FeatureWeights
from ..russian.declension import GENDERS
from ..russian.lexicon import Lexicon
from ..russian.morphology import CASES, MOSTLY, Word
from ..text.text import Text
from .boundaries import INITIALS, Range, is_name, may_name, with_whole_edges
from .context import Cue, context_cues
from .elsewhere import IN_A_LONGER_NAME, IN_ANOTHER_FORM, Elsewhere
from .pieces import CLITICS, SMALL_WORDS
from .proposals import LEAST_CHANCE, best_ranges, tagged_ranges
from .tagging import Tagging
from .weighing import Candidate, Evidence, options_of

_DOUBT = 0.002
"""It is added to the probability of a case, role or gender, so that the grammar can always overrule the tagger."""
_RARELY = 20
_SHORT_TEXT = 60


class Lattice:
    """`ranges` are names that something else has found. Without them, the tagging proposes its own."""

    def __init__(
        self,
        text: Text,
        tagging: Tagging,
        lexicon: Lexicon,
        weights: FeatureWeights,
        ranges: Iterable[Range] | None = None,
    ) -> None:
        self.text, self.tagging, self.lexicon, self.weights = text, tagging, lexicon, weights
        self.mode = "rules" if tagging.cases is None else "cases" if tagging.roles is None else "tagger"
        first, possible = self._propose() if ranges is None else (list(ranges),) * 2
        readable = ((own, options_of(text.join(*own), weights)) for own in possible)
        self.candidates = {
            own: Candidate(*own, options, self._evidence(*own), weights)
            for own, options in readable
            if options.readings
        }
        first = [own for own in first if own in self.candidates]
        beliefs = [float(self._in_name[start:end].max()) if ranges is None else 1 for start, end in first]
        self._elsewhere = Elsewhere([self.candidates[own] for own in first], beliefs)
        self._own_fits = {own: _fit(name) for own, name in self.candidates.items()}
        self.sense_features = {
            (start, end): self._elsewhere.weigh(name, text.key(start - 1), text.key(end))
            for (start, end), name in self.candidates.items()
        }

    @cached_property
    def _in_name(self) -> np.ndarray:
        return self.tagging.in_name

    @cached_property
    def _is_named(self) -> np.ndarray:
        return self._in_name > MOSTLY

    @cached_property
    def _verdicts(self) -> np.ndarray:
        """From -1 to 1: whether the other capitalised words with each word's stem seem to be names."""
        stems, title = self.text.stems, self.text.has("title")
        votes = (2 * self._in_name - 1) * title
        return (np.bincount(stems, votes)[stems] - votes) / (np.bincount(stems, title)[stems] - title + 1)

    @cached_property
    def _times_named(self) -> np.ndarray:
        """How many other words with each word's stem the tagger takes for names."""
        return np.bincount(self.text.stems, self._is_named)[self.text.stems] - self._is_named

    def _propose(self) -> tuple[list[Range], list[Range]]:
        """The tagger's own cut, and all the ranges worth weighing."""
        text, (likeliest, possible) = self.text, tagged_ranges(self.tagging.tags)
        if self._is_named.any():
            missed = text.has("title") & ~self._is_named & (self._times_named > 0) & ~text.has("letter")
            possible += [(i, i + 1) for i in np.flatnonzero(missed).tolist()]
        whole = {own: with_whole_edges(text, *own, self.lexicon) for own in possible}
        wider = (
            wide
            for start, end in map(whole.__getitem__, likeliest)
            if start < end
            for wide in _widened(text, start, end)
        )
        ranges = {own for own in (*whole.values(), *wider) if own[0] < own[1] and is_name(text, *own, self.lexicon)}
        first = best_ranges({own: own[1] - own[0] for own in map(whole.__getitem__, likeliest) if own in ranges})
        return first, sorted(ranges)

    def _evidence(self, start: int, end: int) -> Evidence:
        words, (_, cases, roles, genders) = self.text.words[start:end], self.tagging
        cues = context_cues(self.text, start, end, self.lexicon)
        if cases is None:
            return Evidence(self.mode, cues)
        whole = [i for i, word in enumerate(words) if len(word.key) > 1] or range(len(words))

        def logs(table: np.ndarray) -> list[float]:
            rows = table[start:end].tolist()
            return [math.log(sum(own) / len(own) + _DOUBT) for own in zip(*map(rows.__getitem__, whole), strict=True)]

        beliefs = [Cue("belief in the case", tuple(logs(cases)) * len(GENDERS))]
        if roles is None or genders is None:
            return Evidence(self.mode, cues, beliefs)
        beliefs.append(Cue("belief in the gender", tuple([own for own in logs(genders) for _ in CASES])))
        by_key = dict(zip([word.key for word in words], np.log(roles[start:end] + _DOUBT).tolist(), strict=True))
        return Evidence(self.mode, cues, beliefs, by_key)

    def range_features(self, start: int, end: int) -> Features:
        """Those of taking a range for one name, against leaving its words out of any."""
        text, name, words = self.text, self.candidates[start, end], self.text.words[start:end]
        best, tags = name.best, (self.tagging.tags[start:end] + LEAST_CHANCE).tolist()
        size = f"{min(len(best.parts), 3)} words"
        features: dict[str, float] = {
            f"range of {size}": 1,
            f"range of {size}: how well it reads": max(self._own_fits[start, end], -20) / 5,
            f"range of {size}: as often elsewhere": math.log1p(min(self._elsewhere.frequency(name), 50)) / 2,
            "range: odds of its words": sum([math.log((begin + inside) / out) for out, begin, inside in tags]) / 3,
            "range: belief in its words": sum([1 - 2 * out for out, _, _ in tags]),
            "range: that it begins here": math.log(tags[0][1] / (tags[0][1] + tags[0][2])) / 3,
            "range: that it goes on": sum([math.log(inside / (begin + inside)) for _, begin, inside in tags[1:]]) / 3,
        }
        for sense in name.best_senses:
            features |= {
                f"range: {key}": features.get(f"range: {key}", 0) + value
                for key, value in self.sense_features[start, end][sense].items()
                if key.endswith((IN_A_LONGER_NAME, IN_ANOTHER_FORM))
            }
        features["range: its words are names elsewhere, but never so"] = self._unlike_elsewhere(name)
        flags = [f"range: {own}" for own in best.own_features[:1]]
        flags += [f"range of {size}: {part.standing} {part.role}" for part in best.parts]
        is_cased = any(word.capitalised for word in words)
        for i, word in enumerate(words, start):
            kind = _kind_of(word, is_cased)
            opens = text.sentence_start[i] or text.key(i - 1) in ('"', "-", ":")
            flags.append(f"range of {size}: {kind}{', which opens a sentence' * bool(opens and i == start)}")
            # In a message an odd word with a capital is mostly a brand, and in an article a name.
            if len(text) < _SHORT_TEXT:
                flags.append(f"range in a short text: {'named elsewhere' if self._times_named[i] else kind}")
            if word.capitalised and (verdict := float(self._verdicts[i])):
                feature = f"range: {kind}, {'a name' if verdict > 0 else 'no name'} elsewhere"
                features[feature] = features.get(feature, 0) + abs(verdict)
                # The tagger may doubt most mentions of a hero whose name is a common word, but not all of them.
                if verdict < 0 and (times := int(self._times_named[i])):
                    doubted = "a word for people" if word.mostly("anim") else kind
                    features[f"range: {doubted}, doubted elsewhere, by the times that it is not"] = math.log1p(
                        min(times, 50)
                    )
            if i > start and text.sentence_start[i]:
                flags.append(f"range: goes on past a {'line' if text.new_line[i] else 'sentence'}")
                flags += ["range: goes on past a line of prose"] * _breaks_prose(text, start, i)
        flags += [f"range: leaves out {own}" for own, _ in _neighbours(text, start, end)]
        for flag in flags:
            features[flag] = features.get(flag, 0) + 1
        return features

    def _unlike_elsewhere(self, name: Candidate) -> float:
        """«сказала Варенька Левину» is one name only if «Левину» is a woman's surname, as it is nowhere else."""
        times = {self.text.key(i): int(self._times_named[i]) for i in range(name.start, name.end)}
        senses = [name.options.senses[i] for i in name.best_senses]
        counts = ((times.get(own.form[0], 0), self._elsewhere.times_read_as(own)) for own in senses)
        # The count of readings has this mention's own, and a long text may repeat a slip.
        unlike = (named for named, read in counts if read <= 1 + named / _RARELY)
        return sum([math.log1p(min(named, 200)) for named in unlike]) if len(senses) > 1 else 0

    def names(self) -> list[Candidate]:
        """The best cut of the text."""
        scores = {own: self.weights.score(self.range_features(*own)) for own in self.candidates}
        return [self.candidates[own] for own in best_ranges(scores)]


def _fit(name: Candidate) -> float:
    return name.options.readings[0].score + math.log(sum(name.odds) / sum(name.cell_odds))


def _kind_of(word: Word, is_cased: bool) -> str:
    if word.may_be("mark"):
        return f"mark {word.key[:1]}"
    if word.key in SMALL_WORDS or word.key in CLITICS:
        return "particle"
    if word.may_be("latin") or len(word.key) <= 2 or word.key.endswith("."):
        return "Latin word" if word.may_be("latin") else "initial"
    sense = "place" if word.may_be("Geox") else "common word" if not may_name(word) else "unknown word"
    if sense == "unknown word" and word.may_be("known"):
        sense = "name" if word.mostly("Name", "Surn", "Patr") else "name or common word"
    return sense if word.capitalised else f"{sense} in lower case{', among capitals' * is_cased}"


def _neighbours(text: Text, start: int, end: int) -> Iterator[tuple[str, Range]]:
    """The words beside a range that are usually part of the same name, each with the range that has it."""
    if start and not text.new_line[start] and INITIALS.fullmatch(text.words[start - 1].text):
        yield "initials before it", (start - 1, end)
    if end + 3 < len(text) and text.key(end) == text.key(end + 2) == '"' and text.words[end + 3].capitalised:
        yield "a nickname and a surname", (start, end + 4)
    if end < len(text) and text.words[end].capitalised and _breaks_prose(text, start, end):
        yield "a word on the next line", (start, end + 1)
    if end < len(text) and not text.new_line[end] and (word := text.words[end]).capitalised:
        if INITIALS.fullmatch(word.text):
            yield "initials after it", (start, end + 1)
        elif word.mostly("Patr") and text.words[end - 1].may_be("Name"):
            yield "a patronymic", (start, end + 1)


def _breaks_prose(text: Text, start: int, line: int) -> bool:
    """Whether a line ends in mid-sentence, as «Приз вручили Олегу / Котову» does and a list's line does not."""
    before = text.words[start - 1]
    return bool(
        text.new_line[line] and not text.new_line[start] and before.may_be("lower") and not before.may_be("mark")
    )


def _widened(text: Text, start: int, end: int) -> Iterator[Range]:
    for _, once in _neighbours(text, start, end):
        yield from (once, *(twice for _, twice in _neighbours(text, *once)))
