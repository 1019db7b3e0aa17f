"""The source of a speech: the word of its label or of the author's words that says who speaks."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

from ..russian.morphology import Word
from ..russian.pronouns import ANY, EITHER, FEMININE, GENDER_CLASSES, MASCULINE, NEUTER, PLURAL, PRONOUNS, SINGULAR
from ..russian.word_lists import word_list
from ..text.speech.record import Frame, Speech, Style
from ..text.text import Text
from .candidates import Named
from .source_phrases import LONGEST_TITLE, is_date, is_governed, phrase_around, stands_for_noun

FURTHEST_SOURCE, LONGEST_VERBLESS = 25, 6
_CLASSES = {"masc": MASCULINE, "femn": FEMININE, "neut": NEUTER, "plur": PLURAL}
_SOMEONE = ("кто", "источник")
"""These are people, though the dictionary does not say so."""
_SUBJECTS = {"он": MASCULINE, "тот": MASCULINE, "она": FEMININE, "та": FEMININE, "они": PLURAL, "мы": PLURAL}


class SourceKind(IntEnum):
    NAME = 0
    PRONOUN = 1
    TITLE = 2
    """A noun for one person: «министр»."""
    TELLER = 3
    """«Я»."""
    OTHER = 4
    """An organisation, a document or several people."""


class Source(NamedTuple):
    """Positions are word indexes."""

    head: int
    start: int
    end: int
    kind: SourceKind


def verb_classes(word: Word) -> int:
    """The classes of subject that a verb agrees with, as bits; all, if it does not show them."""
    shown = sum(bit for name, bit in _CLASSES.items() if word.may_be(name))
    if word.may_be("past") or word.may_be("ADJS") or word.may_be("PRTS"):
        return shown or ANY
    return PLURAL if word.chance("plur") > 0.9 and word.may_be("VERB") else SINGULAR


def find_sources(text: Text, names: Sequence[Named]) -> list[Source | None]:
    """That of each speech of the text."""
    if not text.speech.speeches:
        return []
    finder = _Finder(text, names)
    return list(map(finder.source, text.speech.speeches))


class _Finder:
    def __init__(self, text: Text, names: Sequence[Named]) -> None:
        self.text = text
        self.names = {i: name for name in names for i in range(name.start, name.end)}

    def source(self, speech: Speech) -> Source | None:
        if speech.style == Style.LABEL:
            return self._of_label(speech.frames[0])
        level = speech.parent
        found = (self._of_frame(own, own.cue, level) for own in speech.frames if own.cue is not None)
        verbless = (self._of_verbless(own) for own in speech.frames if own.cue is None)
        return next(filter(None, chain(found, verbless)), None)

    def _of_verbless(self, frame: Frame) -> Source | None:
        """«А он мне:», «Олег Рогов:»."""
        words = range(frame.start, frame.end) if frame.end - frame.start <= LONGEST_VERBLESS else ()
        return next(filter(None, (self._person(i, EITHER, frame) for i in words)), None)

    def _of_label(self, frame: Frame) -> Source:
        text = self.text
        end = next((i for i in range(frame.start, frame.end) if text.key(i) in ("(", "[", ",", ":", ".")), frame.end)
        end -= text.key(end - 1) == "-"
        words = range(frame.start, max(end, frame.start + 1))
        if name := next((self.names[i] for i in words if i in self.names), None):
            return _of_name(name)
        head = next((i for i in words if text.words[i].chance("ADJF") < 0.5), frame.start)
        return Source(head, words.start, words.stop, SourceKind.TITLE)

    def _of_frame(self, frame: Frame, cue: int, level: int) -> Source | None:
        text, direct = self.text, self.text.speech.direct
        after = [i for i in range(cue + 1, min(frame.end, cue + FURTHEST_SOURCE)) if direct[i] == level]
        before = [i for i in range(max(frame.start, cue - 2 * FURTHEST_SOURCE), cue) if direct[i] == level]
        if text.key(cue) in word_list("speech", "according to"):
            return self._owner(cue, frame.end)
        after = self._own_clause(after)
        utterance = next(
            (i for i in [*after, *before] if text.words[i].lemma in word_list("speech", "utterance")), None
        )
        if text.words[cue].lemma in word_list("speech", "relays") and (relayed := self._relayed(cue, after, utterance)):
            return relayed
        agrees = verb_classes(text.words[cue])
        # The subject follows its verb after a speech, and mostly stands before it in a sentence of its own.
        order = [*self._nearest_clause_first(before), *after]
        is_heard = utterance is not None and text.words[utterance].may_be("nomn") and not is_governed(text, utterance)
        if utterance is not None and is_heard and (owner := self._owner(utterance, frame.end)):
            return owner if owner.kind != SourceKind.OTHER else self._phrase(utterance, frame.end, SourceKind.OTHER)
        if text.words[cue].lemma in word_list("speech", "hears"):
            return None
        subject = next(filter(None, (self._person(i, agrees, frame) for i in order)), None)
        return subject or self._thing(order, agrees, frame.end)

    def _own_clause(self, words: list[int]) -> list[int]:
        """Those before the next finite verb or conjunction that starts a clause."""
        text = self.text
        for place, i in enumerate(words):
            is_new = text.key(i - 1) in (",", ";") and text.words[i].chance("CONJ") > 0.5
            if (
                is_new
                or (text.speech.finite[i] and i not in self.names and text.key(i) != "было")
                or text.sentence_start[i]
            ):
                return words[:place]
        return words

    def _nearest_clause_first(self, words: list[int]) -> list[int]:
        """In «Олег вошёл, и Анна сказала» the last clause has the subject, and in «Олег вошёл и сказал» the first."""
        text, clauses = self.text, [list[int]()]
        for i in words:
            if text.key(i - 1) in (",", ";") and text.key(i) in ("и", "а", "но", "однако", "тогда", "что"):
                clauses.append([])
            clauses[-1].append(i)
        return [i for clause in reversed(clauses) for i in clause]

    def _person(self, i: int, agrees: int, frame: Frame) -> Source | None:
        """The word as a subject that is a person, if it can be one."""
        text, word = self.text, self.text.words[i]
        if name := self.names.get(i):
            fits = name.case in ("nom", None) and GENDER_CLASSES[name.gender] & agrees
            return _of_name(name) if fits else None
        if word.key == "я":
            return Source(i, i, i + 1, SourceKind.TELLER)
        if word.key in _SUBJECTS:
            is_adjective = word.key in ("тот", "та") and text.words[min(i + 1, len(text) - 1)].chance("NOUN") > 0.5
            return (
                Source(i, i, i + 1, SourceKind.PRONOUN) if _SUBJECTS[word.key] & agrees and not is_adjective else None
            )
        if not word.may_be("nomn") or is_governed(text, i) or text.quotation[i] != text.quotation[frame.start]:
            return None
        is_adjective = word.chance("ADJF") + word.chance("PRTF") > 0.5 and word.key not in PRONOUNS
        if (
            word.key in ("один", "одна")
            and text.key(i + 1) == "из"
            and _SUBJECTS["он" if word.key == "один" else "она"] & agrees
        ):
            found = self._with_name(i, frame.end, ("nom",), agrees)
            return found if found.kind == SourceKind.NAME else self._phrase(i, frame.end, SourceKind.OTHER)
        stands_alone = (
            is_adjective and stands_for_noun(text, i) and word.lemma not in ("сам", "весь", "который", "этот")
        )
        if word.key in _SOMEONE or (word.may_be("anim") and word.chance("NOUN") > 0.2) or stands_alone:
            if agrees == PLURAL:
                return self._phrase(i, frame.end, SourceKind.OTHER) if word.may_be("nomn plur") else None
            # «Министр заявила» is right, and «студентка заявил» is not.
            is_woman = word.chance("masc") < 0.01 and word.lemma not in word_list("nouns", "any gender")
            fits = word.may_be("nomn masc") or word.may_be("nomn femn")
            if fits and agrees & (FEMININE if is_woman else EITHER):
                return self._with_name(i, frame.end, ("nom", None), agrees)
        return None

    def _with_name(self, i: int, end: int, cases: Sequence[str | None], agrees: int = EITHER) -> Source:
        """A title, or the name that follows it: «пресс-секретарь президента Олег Рогов»."""
        text = self.text
        for later in range(i + 1, min(end, i + LONGEST_TITLE)):
            name = self.names.get(later)
            if name and name.case in cases and GENDER_CLASSES[name.gender] & agrees:
                return _of_name(name)
            is_aside = text.key(later) == "," and text.words[min(later + 1, end - 1)].chance("GRND") > 0.5
            if not name and (text.speech.finite[later] or text.sentence_start[later] or is_aside):
                break
            if text.key(later) == "," and cases == ("gen",):
                break
        word = text.words[i]
        is_one = word.may_be("sing") and (word.may_be("anim") or word.may_be("ADJF") or word.lemma in _SOMEONE)
        return self._phrase(i, end, SourceKind.TITLE if is_one else SourceKind.OTHER)

    def _owner(self, noun: int, end: int) -> Source | None:
        """Whose words or voice these are: «по его словам», «голос старой няни»."""
        text = self.text
        if noun + 1 < end and (name := self.names.get(noun + 1)):
            return _of_name(name)
        for i in (i for i in (noun - 1, noun + 1) if text.key(i) in ("его", "ее", "их")):
            if i < noun or i + 1 >= end or not text.words[i + 1].may_be("gent"):
                return Source(i, i, i + 1, SourceKind.PRONOUN)
        for i in range(noun + 1, min(end, noun + 5)):
            word = text.words[i]
            if i in self.names:
                return _of_name(self.names[i])
            if word.chance("ADJF") + word.chance("PRTF") < 0.5 and word.key != '"':
                is_noun = word.may_be("gent") or word.capitalised
                return self._with_name(i, end, ("gen",)) if is_noun else None
        return None

    def _relayed(self, cue: int, after: list[int], utterance: int | None) -> Source | None:
        """Whom an agency quotes: «приводит слова министра ТАСС», «цитирует его газета»."""
        text, end = self.text, max(after, default=cue) + 1
        if utterance is not None:
            return self._owner(utterance, end)
        for i in after:
            word = text.words[i]
            if i in self.names and self.names[i].case != "nom":
                return _of_name(self.names[i])
            if word.key in ("его", "ее"):
                return Source(i, i, i + 1, SourceKind.PRONOUN)
            if word.may_be("anim") and word.may_be("accs") and not word.may_be("nomn") and not is_governed(text, i):
                return self._with_name(i, end, ("acc", "gen"))
        return None

    def _thing(self, order: list[int], agrees: int, end: int) -> Source | None:
        """A paper, a company, or with an impersonal verb a place: «сообщили в пресс-службе»."""
        text = self.text
        for i in (i for i in order if i not in self.names):
            word = text.words[i]
            if agrees & (PLURAL | NEUTER) and word.key in ("в", "во") and i + 1 < end and not is_date(text, i + 1):
                head = next(
                    (own for own in range(i + 1, end) if text.words[own].chance("ADJF") < 0.5 and text.key(own) != '"'),
                    i + 1,
                )
                return self._phrase(head, end, SourceKind.OTHER)._replace(start=i)
            is_nominative = any(word.may_be(f"nomn {name}") for name, bit in _CLASSES.items() if bit & agrees)
            is_foreign = word.may_be("latin") or (word.capitalised and not word.may_be("known"))
            if (is_foreign or (is_nominative and word.chance("NOUN") > 0.3)) and not is_governed(text, i):
                return self._phrase(i, end, SourceKind.OTHER)
        return None

    def _phrase(self, head: int, limit: int, kind: SourceKind) -> Source:
        return Source(head, *phrase_around(self.text, head, limit), kind)


def _of_name(name: Named) -> Source:
    return Source(name.head, name.start, name.end, SourceKind.NAME)
