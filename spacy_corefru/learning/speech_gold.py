"""Who the gold says that each speech and mention is. People are given by labels, and the empty one is nobody."""

from dataclasses import dataclass

import numpy as np
from spacy.tokens import Doc

from ..anaphora.sources import SourceKind
from ..document.gold import NO_PERSON, PARTIAL, gold_chains, has_gold_phrases, knows_persons_only
from ..document.index import PERSONS
from ..document.quotes import QUOTES
from ..document.texts import word_range
from ..evaluation.pronouns import GoldChains
from ..evaluation.speech import stands_for
from ..quotes.mentions import Reading
from ..russian.pronouns import I_FORMS
from ..text.speech.record import NARRATION, Style
from ..text.text import Text
from .labels import head_chains


@dataclass
class SpeechGold:
    owners: dict[int, str]
    """By the word of a name, a title or a pronoun."""
    is_whole: bool
    """Whether a word that `owners` lacks stands for nobody. Otherwise it teaches nothing."""
    parts: dict[int, tuple[str, str | None]]
    """By the index of a speech: its speaker, and its addressee if that is known."""
    persons: dict[int, str]
    """Whom each predicted person stands for."""


def has_speech_gold(reference: Doc) -> bool:
    """Whether the Doc has speakers or titles, or clusters of noun phrases that give them."""
    if QUOTES in reference.spans:
        return len(reference.spans[QUOTES]) > 0 or knows_persons_only(reference)
    return has_gold_phrases(reference)


def gold_owners(text: Text, reference: Doc) -> dict[int, str]:
    """The label of each word of a name in `persons`, and of the head of each other span there."""
    owners, nouns = dict[int, str](), text.has("NOUN", 0.04)
    for span in reference.spans.get(PERSONS, ()):
        words = list(range(*word_range(text, span)))
        if not text.has("title")[words[:1] + words[-1:]].all():
            words = [word for word in words if nouns[word]][:1] or words[-1:]
        owners |= dict.fromkeys(words, "" if span.label_ == NO_PERSON else span.label_)
    return owners


def speech_gold(reading: Reading, reference: Doc) -> SpeechGold:
    """From the Doc's speakers if it has them, else from its clusters."""
    text = reading.text
    if QUOTES in reference.spans:
        owners, parts = gold_owners(text, reference), _labelled_parts(text, reference)
        sources = ((reading.sources[i], speaker) for i, (speaker, _) in parts.items())
        titles = {own.head: speaker for own, speaker in sources if own and own.kind != SourceKind.NAME}
        owners = titles | owners
    else:
        chains = head_chains(text, reference, GoldChains(reference.text, *gold_chains(reference)))
        owners = {word: str(chain) for word, chain in chains.items()}
        owners |= {name.head: owners[name.descriptor] for name in reading.names if name.descriptor in owners}
        parts = {}
    persons = {name.person: f"person {name.person}" for name in reading.names if name.person is not None}
    persons |= stands_for((name.person, owners[name.head]) for name in reading.names if owners.get(name.head))
    if QUOTES not in reference.spans:
        # What is mentioned once has no chain.
        owners = {name.head: persons[name.person] for name in reading.names if name.person is not None} | owners
        parts = _parts_by_chains(reading, owners)
    return SpeechGold(owners, not reference.user_data.get(PARTIAL), parts, persons)


def _labelled_parts(text: Text, reference: Doc) -> dict[int, tuple[str, str | None]]:
    """A gold span belongs to the speech that has a part which starts with the same word."""
    spoken = np.append(np.flatnonzero(~text.has("mark")), len(text))

    def first_word(start: int) -> int:
        return int(spoken[spoken.searchsorted(start)])

    speeches = text.speech.speeches
    # Where a nested speech starts with its parent's first word, the outer one is meant.
    starts = {first_word(start): i for i in reversed(range(len(speeches))) for start, _ in speeches[i].parts}
    parts: dict[int, tuple[str, str | None]] = {}
    for span in reference.spans[QUOTES]:
        if (speech := starts.get(first_word(word_range(text, span)[0]))) is not None:
            parts.setdefault(speech, (span.label_, span.kb_id_))
    return parts


def _parts_by_chains(reading: Reading, owners: dict[int, str]) -> dict[int, tuple[str, str | None]]:
    """The chain of a speech's «я» is its speaker, and failing that the chain of its source."""
    text, speakers = reading.text, {}
    for i, source in enumerate(reading.sources):
        if source:
            speakers[i] = owners.get(source.head, "")
    for word in np.flatnonzero(text.is_any(*I_FORMS) & (text.speech.direct != NARRATION)).tolist():
        if word in owners:
            speakers[int(text.speech.direct[word])] = owners[word]
    # News quotes what was said to the public, unless it is a dialogue.
    is_public = [speech.style in (Style.MARKS, Style.REPORTED) for speech in text.speech.speeches]
    return {i: (speaker, "" if is_public[i] else None) for i, speaker in speakers.items()}
