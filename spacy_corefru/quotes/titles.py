"""A title that stands alone for a person («князь», «мать»): whom it may mean, and what the ranker is told of each."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from math import log1p
from statistics import fmean

import numpy as np

from ..anaphora.candidates import Named
from ..anaphora.features import NONE, Choices
from ..anaphora.sources import Source, SourceKind, verb_classes
from ..models.ranker import Pairs
from ..models.vectors import Vectors
from ..names.descriptors import noun_gender
from ..russian.pronouns import FEMININE, GENDER_CLASSES
from ..russian.word_lists import word_list
from ..text.speech.record import NARRATION, Style
from ..text.text import Text
from .anchors import find_anchors, owner_of, person_nouns

FAR, NEAR = 20_000, 300
"""In words."""
MOST_SAMPLED = 100
"""What a text says of a title as a whole is counted on this many of its uses."""
PAIR_FEATURES, TITLE_FEATURES = 43, 63
_LOOK_BACK, _NEAREST = 24, 3
_INDEFINITE = ("один", "другой", "какой", "всякий", "каждый", "никакой", "такой", "новый", "бывший", "как", "то")
_POSSESSIVES = ("его", "ее", "их", "мой", "твой", "наш", "ваш", "свой")


def _before(places: Sequence[int], word: int) -> int:
    place = bisect_left(places, word)
    return min(word - places[place - 1], FAR) if place else FAR


def _after(places: Sequence[int], word: int) -> int:
    place = bisect_left(places, word)
    return min(places[place] - word, FAR) if place < len(places) else FAR


def _nearest(places: Sequence[int], word: int) -> int:
    return min(_before(places, word), _after(places, word))


def _beside(places: Sequence[int], word: int) -> Sequence[int]:
    place = bisect_left(places, word)
    return places[max(place - 1, 0) : place + 1]


def _sample(places: list[int]) -> list[int]:
    return places[:: len(places) // MOST_SAMPLED + 1]


class TitleMaker:
    """Holds where one text names each person and uses each title. Places are sorted lists of words."""

    def __init__(self, text: Text, names: Sequence[Named], sources: Sequence[Source | None], vectors: Vectors) -> None:
        self.text, self.vectors = text, vectors
        self.names = [name for name in names if name.person is not None]
        self.heads = [name.head for name in self.names]
        self.by_head = dict(zip(self.heads, self.names, strict=True))
        self.nouns = person_nouns(text, names)
        self.speech_of = {own.head: i for i, own in enumerate(sources) if own}
        self.nouns[[own.head for own in sources if own and own.kind == SourceKind.TITLE]] = True
        self._note_names()
        self._note_anchors()
        wanted = {text.words[i].lemma for i in self.speech_of if self.nouns[i]} | self.bearers.keys()
        self.words = [i for i in np.flatnonzero(self.nouns).tolist() if text.words[i].lemma in wanted and self.names]
        """The titles to rank: those that some person bears or some speaker goes by."""
        self.uses: dict[str, list[int]] = defaultdict(list)
        for i in self.words:
            self.uses[text.words[i].lemma].append(i)
        self._note_calls()
        self._whole_text = cache(self._in_whole_text)
        self._usual, self._posts = cache(self._usual_persons), cache(self._words_before_names)

    def _note_names(self) -> None:
        self.quoted_names = [name for name in self.names if name.head in self.speech_of]
        self.gender = {name.person: GENDER_CLASSES[name.gender] for name in self.names}
        self.named, self.told, self.called, self.quoted = (defaultdict[int | None, list[int]](list) for _ in range(4))
        for name in self.names:
            self.named[name.person].append(name.head)
            if self.text.speech.direct[name.head] == NARRATION:
                self.told[name.person].append(name.head)
            if self.text.speech.vocative[name.head]:
                self.called[name.person].append(name.head)
            if name.head in self.speech_of:
                self.quoted[name.person].append(name.head)

    def _note_anchors(self) -> None:
        self.bearers: dict[str, dict[int, list[int]]] = defaultdict(dict)
        self.anchors: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.attached: Counter[tuple[str, int]] = Counter()
        self.titles_of: dict[int, dict[str, int]] = defaultdict(dict)
        for word, person, is_attached in find_anchors(self.text, self.names, self.nouns):
            lemma = self.text.words[word].lemma
            self.bearers[lemma].setdefault(person, []).append(word)
            self.anchors[lemma].append((word, person))
            self.titles_of[person][lemma] = word
            self.attached[lemma, person] += is_attached
            self.nouns[word] &= not is_attached

    def _note_calls(self) -> None:
        """Count whom the turns around a title's own turn call by name: «сказала генеральша» and «Анна Петровна!»."""
        direct, calls = self.text.speech.direct, defaultdict[int, list[int]](list)
        for name in (name for name in self.names if self.text.speech.vocative[name.head]):
            calls[int(direct[name.head])].append(name.person or 0)
        self.answers: dict[str, Counter[int]] = defaultdict(Counter)
        self.calls: dict[str, Counter[int]] = defaultdict(Counter)
        for word, speech in ((word, self.speech_of[word]) for word in self.words if word in self.speech_of):
            self.answers[self.text.words[word].lemma].update({*calls[speech - 1], *calls[speech + 1]})
            self.calls[self.text.words[word].lemma].update(set(calls[speech]))

    def choices(self, words: Sequence[int]) -> Choices:
        """The pairs of some titles. A pair's candidate is a person, or NONE."""
        anaphors, heads, persons, rows = [], [], [], []
        for word in words:
            own, recent, candidates = self._of_title(word), *self._candidates(word)
            nearest = {person: _nearest(self.named[person], word) for person in candidates}
            for person in candidates:
                named = self.named[person]
                heads.append(named[max(bisect_left(named, word) - 1, 0)])
                rows.append(
                    [
                        *self._here(word, person, recent, nearest),
                        *self._whole_text(self.text.words[word].lemma, person),
                        0,
                        *own,
                    ]
                )
            heads.append(word)
            rows.append([*[0] * PAIR_FEATURES, 1, *own])
            anaphors += [word] * (len(candidates) + 1)
            persons += [*candidates, NONE]
        anaphor, head = np.array(anaphors), np.array(heads)
        return Choices(Pairs(anaphor, head, head, np.arange(len(head)), np.array(rows, "float32")), np.array(persons))

    def _classes(self, word: int) -> int:
        """The genders that the noun and its verb allow."""
        classes = GENDER_CLASSES[noun_gender(self.text.words[word])]
        frames = self.text.speech.speeches[self.speech_of[word]].frames if word in self.speech_of else ()
        cue = next((frame.cue for frame in frames if frame.start <= word < frame.end), None)
        return classes if cue is None else classes & verb_classes(self.text.words[cue]) or classes

    def _candidates(self, word: int) -> tuple[list[int], list[int]]:
        """The persons last named, the latest first; and all that are considered."""
        lemma, classes = self.text.words[word].lemma, self._classes(word)
        place = bisect_left(self.heads, word)
        fitting = (name.person or 0 for name in reversed(self.names[max(place - _LOOK_BACK, 0) : place]))
        recent = [person for person in dict.fromkeys(fitting) if self.gender[person] & classes]
        following = [name.person or 0 for name in self.names[place : place + 1]]
        anchors = self.anchors.get(lemma, [])
        last = bisect_left(anchors, (word,))
        bearers = [person for person in recent if person in self.bearers.get(lemma, ())][:_NEAREST]
        bearers += [person for _, person in anchors[max(last - 2, 0) : last + 1]]
        every = dict.fromkeys([*bearers, *self._usual(lemma), *recent[:_NEAREST], *following])
        owner = owner_of(self.text, word, self.by_head)
        return recent, [person for person in every if self.gender[person] & classes and person != owner]

    def _usual_persons(self, lemma: str) -> list[int]:
        bearers = Counter({person: len(words) for person, words in self.bearers.get(lemma, {}).items()})
        return [person for counts in (bearers, self.answers[lemma]) for person, _ in counts.most_common(_NEAREST)]

    def _of_title(self, word: int) -> list[float]:
        text, own = self.text, self.text.words[word]
        speech = text.speech.speeches[self.speech_of[word]] if word in self.speech_of else None
        before, after = text.words[max(word - 1, 0)], text.words[min(word + 1, len(text) - 1)]
        return [
            text.speech.direct[word] != NARRATION,
            text.speech.vocative[word],
            speech is not None,
            speech is not None and speech.style == Style.LABEL,
            speech is not None and speech.style == Style.DASH,
            log1p(min(len(self.uses[own.lemma]), 100)) / 2,
            own.lemma in self.bearers,
            len(self.bearers.get(own.lemma, ())) > 1,
            before.lemma in _INDEFINITE or before.key in _INDEFINITE,
            before.lemma in _POSSESSIVES or before.key in _POSSESSIVES or after.key in _POSSESSIVES,
            before.chance("ADJF"),
            after.chance("gent"),
            own.chance("nomn"),
            own.chance("ablt"),
            own.chance("plur"),
            own.lemma in word_list("addresses"),
            own.lemma in word_list("kinship"),
            own.lemma in word_list("speech", "anonymous"),
            log1p(min(len(self.names), 1000)) / 4,
        ]

    def _here(self, word: int, person: int, recent: list[int], nearest: dict[int, int]) -> list[float]:
        """How the person stands to this use of the title."""
        text, lemma = self.text, self.text.words[word].lemma
        bearers = self.bearers.get(lemma, {})
        before, after = _before(self.named[person], word), _after(self.named[person], word)
        anchored = _before(bearers.get(person, ()), word)
        rank = recent.index(person) if person in recent else _LOOK_BACK
        rivals = [other for other in nearest if other != person and other in bearers]
        return [
            *(log1p(distance) / 5 for distance in (before, after, anchored)),
            *(log1p(_nearest(places.get(person, ()), word)) / 5 for places in (self.told, self.called, bearers)),
            log1p(_before(self.quoted.get(person, ()), word)) / 5,
            *(before <= bound for bound in (3, 20, 100)),
            after <= 3,
            before < FAR and text.sentence[word - before] == text.sentence[word],
            after < FAR and text.sentence[word + after] == text.sentence[word],
            *(rank <= bound for bound in (0, 1, 3)),
            len(recent) == 1,
            person in bearers and all(nearest[person] <= nearest[other] for other in rivals),
            person in bearers and all(anchored <= _before(bearers[other], word) for other in rivals),
            *self._same_post(word, person),
            bool(self.quoted.get(person)) and self._last_quoted(word) == person,
            any(self.text.sentence[own] == 1 for own in self.named[person][:1]),
            self.gender[person] == FEMININE,
            self.gender[person] == self._classes(word),
        ]

    def _same_post(self, word: int, person: int) -> tuple[bool, bool]:
        """Whether words beside the title also stand before the name, or not: «президент Чили», «лидер Кубы»."""
        words = self.text.words
        beside = [
            words[i] for i in (word - 1, word + 1, word + 2) if 0 <= i < len(words) and not words[i].may_be("mark")
        ]
        marked = [own for own in beside if own.may_be("Geox") or own.may_be("gent") or own.chance("ADJF") > 0.5]
        stems = {own.key[:5] for own in marked if len(own.key) > 2}
        is_shared = not stems.isdisjoint(self._posts(person))
        return is_shared, bool(stems) and not is_shared

    def _words_before_names(self, person: int) -> set[str]:
        words, sentence = self.text.words, self.text.sentence
        places = (range(max(head - 8, 0), head) for head in self.named[person][:_NEAREST])
        return {words[i].key[:5] for own in places for i in own if sentence[i] == sentence[own.stop]}

    def _last_quoted(self, word: int) -> int | None:
        place = bisect_left(self.quoted_names, word, key=lambda name: name.head)
        return self.quoted_names[place - 1].person if place else None

    def _in_whole_text(self, lemma: str, person: int) -> list[float]:
        """How the person stands to the title through the whole text."""
        bearers, uses, named = self.bearers.get(lemma, {}), self.uses[lemma], self.named[person]
        anchors, told = bearers.get(person, ()), self.told.get(person, ())
        sampled, sentence = _sample(uses), self.text.sentence
        neighbours = ((use, _beside(told, use)) for use in sampled)
        # The author does not call one person by title and by name in one sentence.
        together = sum(any(sentence[name] == sentence[use] for name in near) for use, near in neighbours)
        return [
            bool(anchors),
            self.attached[lemma, person] > 0,
            log1p(min(len(anchors), 50)) / 2,
            len(anchors) / max(len(self.anchors.get(lemma, ())), 1),
            len(anchors) / len(named),
            person in self.titles_of,
            self._likeness(uses[0], person),
            log1p(min(len(named), 200)) / 3,
            len(told) / len(named),
            len(self.called.get(person, ())) / len(named),
            np.clip(np.log(len(uses) / (1 + len(told))), -4, 4) / 2,
            sum(_nearest(named, use) <= NEAR for use in sampled) / len(sampled),
            fmean(_nearest(uses, name) <= NEAR for name in _sample(named)),
            together / len(sampled),
            log1p(min(self.answers[lemma][person], 20)),
            self.answers[lemma][person] / (1 + self.answers[lemma].total()),
            log1p(min(self.calls[lemma][person], 20)),
            len(self.gender) == 1,
        ]

    def _likeness(self, word: int, person: int) -> float:
        """That of the title to the nearest of the person's own: «артистка» and «пианистка»."""
        words = [word, *list(self.titles_of.get(person, {}).values())[:_LOOK_BACK]]
        if len(words) == 1:
            return 0.0
        rows = self.vectors.rows[self.vectors.find(self.text.codes[words][:, [1, 0]])].astype("float32")
        rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1)
        return 2 * float((rows[1:] @ rows[0]).max())
