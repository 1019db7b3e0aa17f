"""What the words in and around one speech say of who speaks it and to whom."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..anaphora.sources import Source, SourceKind, verb_classes
from ..names.descriptors import noun_gender
from ..russian.pronouns import EITHER, FEMININE, GENDER_CLASSES, MASCULINE, PRONOUNS
from ..russian.word_lists import word_list
from ..text.speech.clues import where
from ..text.speech.record import NARRATION, Speech, Style
from ..text.text import Text
from .mentions import TELLER, Chances, Mentions, Reading
from .narrator import introduces_oneself

LONGEST_GAP = 400
"""In words. Narration further than this before a speech is not read as leading to it."""
_TOWARD = ("к", "ко", "у", "на", "перед", "пред")
_FURTHEST_VERB = 5
_PREDICATES = {
    form: bit for gender, bit in GENDER_CLASSES.items() if gender for form in word_list("speech", f"own {gender}")
}


@dataclass
class Evidence:
    """Each `Chances` has the entities that are mentioned in one way."""

    speech: Speech
    source: Source | None
    gap: int
    """How many words of narration part it from the speech before it in its conversation."""
    sourced: Chances = field(default_factory=dict)
    """Its source."""
    framed: Chances = field(default_factory=dict)
    """Anyone else in its author's words."""
    faced: Chances = field(default_factory=dict)
    """The first of them whom a verb is directed at: «спросил он у Анны»."""
    called: Chances = field(default_factory=dict)
    called_last: Chances = field(default_factory=dict)
    introduced: Chances = field(default_factory=dict)
    """«Меня зовут Анна»."""
    discussed: Chances = field(default_factory=dict)
    last_actor: Chances = field(default_factory=dict)
    """The first subject of the last sentence in the gap that has one."""
    last_subject: Chances = field(default_factory=dict)
    first_actor: Chances = field(default_factory=dict)
    actors: Chances = field(default_factory=dict)
    patients: Chances = field(default_factory=dict)
    """Those in the last actor's sentence who are not subjects."""
    source_gender: int = EITHER
    own_gender: int = EITHER
    """As in «я устала»."""
    your_gender: int = EITHER
    """As in «ты устал» and «матушка»."""


def gather(reading: Reading, mentions: Mentions, index: int, previous: int | None) -> Evidence:
    """That of the speech with this index. `previous` is the one before it in its conversation."""
    text, speeches = reading.text, reading.text.speech.speeches
    speech, source = speeches[index], reading.sources[index]
    start = min([speech.start, *(frame.start for frame in speech.frames)])
    floor = 0 if speech.parent == NARRATION else speeches[speech.parent].start
    if previous is not None:
        floor = max([speeches[previous].end, *(frame.end for frame in speeches[previous].frames)])
    evidence = Evidence(speech, source, max(start - floor - 1, 0))
    _read_frames(evidence, text, mentions)
    _read_spoken(evidence, text, mentions, index)
    _read_gap(evidence, text, mentions, mentions.between(max(floor, start - LONGEST_GAP), start))
    return evidence


def _union(mentions: Mentions, words: Iterable[int]) -> Chances:
    chances: Chances = {}
    for word in words:
        for entity, chance in mentions.of_word[word].items():
            chances[entity] = max(chance, chances.get(entity, 0.0))
    return chances


def _read_frames(evidence: Evidence, text: Text, mentions: Mentions) -> None:
    speech, source = evidence.speech, evidence.source
    words = [word for frame in speech.frames for word in mentions.between(frame.start, frame.end)]
    others = [word for word in words if not source or word != source.head]
    evidence.framed = _union(mentions, others)
    evidence.faced = _union(mentions, [word for word in others if _is_faced(text, mentions, word)][:1])
    if cues := [frame.cue for frame in speech.frames if frame.cue is not None and text.speech.finite[frame.cue]]:
        is_subject = not source or mentions.is_subject(source.head)
        evidence.source_gender = (is_subject and verb_classes(text.words[cues[0]]) & EITHER) or EITHER
    if source:
        is_nested_teller = source.kind == SourceKind.TELLER and speech.parent != NARRATION
        evidence.sourced = {TELLER: 1.0} if is_nested_teller else mentions.of_word.get(source.head, {})
        if source.kind == SourceKind.PRONOUN and (pronoun := PRONOUNS.get(text.key(source.head))):
            evidence.source_gender = pronoun.agrees & EITHER or EITHER


def _is_faced(text: Text, mentions: Mentions, word: int) -> bool:
    name = mentions.names.get(word)
    start = word if not name else name.start if name.descriptor is None else name.descriptor
    if text.key(start - 1) in _TOWARD:
        return True
    if start and text.words[start - 1].chance("PREP") > 0.5:
        return False
    if name:
        return name.case in ("dat", "acc")
    is_object = text.key(word) in ("его", "ее", "меня") and bool(text.speech.finite[max(word - 2, 0) : word].any())
    return (
        is_object
        or text.words[word].chance("datv") > 0.3
        or (not mentions.is_subject(word) and bool(text.speech.finite[word - 1]))
    )


def _read_spoken(evidence: Evidence, text: Text, mentions: Mentions, index: int) -> None:
    speech, structure = evidence.speech, text.speech
    level = speech.parent if speech.style == Style.REPORTED else index
    words = [word for part in speech.parts for word in mentions.between(*part) if structure.direct[word] == level]
    own = [word for word in words if word in mentions.names and introduces_oneself(text, mentions.names[word])]
    calls = [word for word in words if structure.vocative[word] and word not in own]
    evidence.introduced, evidence.called = _union(mentions, own), _union(mentions, calls)
    evidence.called_last = _union(mentions, calls[-1:])
    evidence.discussed = _union(mentions, (word for word in words if not structure.vocative[word]))
    if speech.style != Style.REPORTED:
        evidence.own_gender = _gender_of(text, speech, index, "я")
        titles = (noun_gender(text.words[word]) for word in calls if word not in mentions.names)
        addressed = next((GENDER_CLASSES[gender] for gender in titles if gender), EITHER)
        evidence.your_gender = _gender_of(text, speech, index, "ты") & addressed or EITHER


def _gender_of(text: Text, speech: Speech, index: int, pronoun: str) -> int:
    """That of the predicates of «я» or «ты» in a speech, if most agree."""
    votes: dict[int, int] = defaultdict(int)
    for word in where(text.is_any(pronoun), speech.start, speech.end):
        if text.speech.direct[word] == index:
            votes[_predicate_gender(text, word, 1) or _predicate_gender(text, word, -1)] += 1
    if pronoun == "я" and not votes[MASCULINE] and not votes[FEMININE]:
        # Speech drops its «я»: «Рада за неё», «Согласен».
        return _PREDICATES.get(text.key(speech.start), EITHER)
    return (
        MASCULINE if votes[MASCULINE] > votes[FEMININE] else FEMININE if votes[FEMININE] > votes[MASCULINE] else EITHER
    )


def _predicate_gender(text: Text, pronoun: int, step: int) -> int:
    for i in range(pronoun + step, pronoun + step * (_FURTHEST_VERB + 1), step):
        if not 0 <= i < len(text) or text.words[i].may_be("mark") or text.key(i) in ("он", "она", "ты", "я", "кто"):
            break
        word = text.words[i]
        is_past = word.chance("VERB") > 0.3 and word.may_be("past")
        if word.key in _PREDICATES:
            return _PREDICATES[word.key]
        if is_past or word.chance("ADJS") + word.chance("PRTS") > 0.5:
            if (gender := verb_classes(word) & EITHER) in (MASCULINE, FEMININE):
                return gender
        elif text.speech.finite[i]:
            break
    return 0


def _read_gap(evidence: Evidence, text: Text, mentions: Mentions, words: list[int]) -> None:
    words = [word for word in words if text.speech.direct[word] == evidence.speech.parent]
    subjects = [word for word in words if mentions.is_subject(word)]
    if words:
        sentence = text.sentence[(subjects or words)[-1]]
        evidence.first_actor, evidence.actors = _union(mentions, subjects[:1]), _union(mentions, subjects)
        evidence.last_actor = _union(mentions, [word for word in subjects if text.sentence[word] == sentence][:1])
        evidence.last_subject = _union(mentions, subjects[-1:])
        evidence.patients = _union(mentions, (i for i in words if text.sentence[i] >= sentence and i not in subjects))
