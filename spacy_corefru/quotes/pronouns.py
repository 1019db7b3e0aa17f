"""The pronouns that follow from who speaks to whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..anaphora.decoding import Link
from ..anaphora.sources import SourceKind
from ..russian.pronouns import I_FORMS, PRONOUNS, YOU_FORMS
from ..text.speech.record import NARRATION, Style
from .mentions import Chances, Mentions, Reading, is_one_person, likeliest_person
from .ranking import Parts

THIRD_PERSON_THRESHOLD = 0.4
"""The lowest score that keeps a link of «он» once the speaker and the addressee are ruled out."""
LEAST_SUPPORT = 0.25
"""A «я» that the pronoun ranker links to a person stays so if that is the speaker at least this likely."""
NARRATOR_SCORE = 0.9
UNSEEN = 0.05
"""The share that is kept for a referent who is not among a pronoun's rivals, when its likeliest one is ruled out."""

Overrides = dict[int, Link | None]
"""By the pronoun's word: its new link, or `None` if it is to have none."""


def override_pronouns(
    reading: Reading, mentions: Mentions, parts: Sequence[Parts], thresholds: Sequence[float]
) -> Overrides:
    """The links that differ from those of the pronoun ranker. `thresholds` has that of each speech's speaker."""
    links = {link.pronoun: link for link in reading.links}
    found = (
        _of_parties(reading, mentions, parts, links, thresholds),
        _of_third_persons(reading, mentions, parts, links),
    )
    overrides = {word: link for own in found for word, link in own} | dict(_of_sources(reading, mentions, parts, links))
    return {word: link for word, link in overrides.items() if link or word in links}


def _to_person(mentions: Mentions, word: int, chances: Chances, threshold: float = 0.0) -> Link | None:
    person, chance = likeliest_person(chances)
    if person is None or chance < threshold:
        return None
    return Link(word, (mentions.nearest_name(person, word),), min(chance, 1.0), ())


def _of_parties(
    reading: Reading, mentions: Mentions, parts: Sequence[Parts], links: dict[int, Link], thresholds: Sequence[float]
) -> Iterator[tuple[int, Link | None]]:
    """«Я» is the speaker or the narrator, and «ты» the addressee. A quotation that is given to nobody links neither."""
    text, speeches = reading.text, reading.text.speech.speeches
    speech_of = text.speech.direct.copy()
    for i, speech in enumerate(speeches):
        for start, end in speech.parts if speech.style == Style.REPORTED else ():
            speech_of[start:end][text.quotation[start:end] > 0] = i  # Рогов сказал, что «я не уйду».
    for word in np.flatnonzero(text.is_any(*I_FORMS, *YOU_FORMS)).tolist():
        is_first, speech = text.key(word) in PRONOUNS, speech_of[word]
        if speech != NARRATION:
            chances = parts[speech].speaker if is_first else parts[speech].addressee
            link = _to_person(mentions, word, chances, thresholds[speech])
            if word not in links or _is_outvoted(mentions, links[word], chances, bool(link)):
                yield word, link
        elif is_first and not text.quotation[word]:
            yield word, _to_person(mentions, word, {mentions.teller_at(word): NARRATOR_SCORE})


def _is_outvoted(mentions: Mentions, link: Link, speaker: Chances, is_named: bool) -> bool:
    """Whether the ranker's link of a «я» is to someone other than the speaker. An unnamed one keeps its noun."""
    person, chance = likeliest_person(mentions.of_word.get(link.heads[0], {}))
    if link.heads[0] not in mentions.names or person is None:
        return is_named or (chance > 0.5 and speaker.get(person or 0, 0.0) < LEAST_SUPPORT)
    return person != likeliest_person(speaker)[0] if is_named else speaker.get(person, 0.0) < LEAST_SUPPORT


def _of_third_persons(
    reading: Reading, mentions: Mentions, parts: Sequence[Parts], links: dict[int, Link]
) -> Iterator[tuple[int, Link | None]]:
    """«Он» in direct speech is neither its speaker nor its addressee, so their share goes to the other candidates."""
    text = reading.text
    for word, link in links.items():
        speech = text.speech.direct[word]
        if speech == NARRATION or len(link.heads) > 1 or not is_one_person(text, word):
            continue
        speaker, addressee = parts[speech]
        options, kept = ((link.heads[0], link.score), *link.rivals), {}
        for head, score in options:
            entities = mentions.of_word.get(head, {}).items()
            is_party = sum(chance * (speaker.get(own, 0) + addressee.get(own, 0)) for own, chance in entities)
            # Someone who is likelier than not to be a party is ruled out altogether.
            kept[head] = score * max(1 - 2 * is_party, 0.0)
        lost = sum(score for _, score in options) - sum(kept.values())
        total = 1 - (1 - UNSEEN) * lost
        best = max(kept, key=kept.__getitem__)
        score = min(kept[best] / max(total, UNSEEN), 1.0)
        if score < THIRD_PERSON_THRESHOLD and kept[link.heads[0]] < 0.9 * link.score:
            yield word, None
        elif best != link.heads[0] or score < 0.9 * link.score:
            yield word, Link(word, (best,), score, ())


def _of_sources(
    reading: Reading, mentions: Mentions, parts: Sequence[Parts], links: dict[int, Link]
) -> Iterator[tuple[int, Link | None]]:
    """The «он» of «сказал он» is whoever's turn it is."""
    speakers: dict[int, Chances] = defaultdict(dict)
    for source, own in zip(reading.sources, parts, strict=True):
        if source and source.kind == SourceKind.PRONOUN and is_one_person(reading.text, source.head):
            speakers[source.head] = own.speaker
    for word, chances in speakers.items():
        person, chance = likeliest_person(chances)
        linked = mentions.of_word.get(links[word].heads[0], {}) if word in links else {}
        if person is not None and chance > 0.5 and (linked.get(person, 0) <= 0.5 or chance > links[word].score):
            yield word, _to_person(mentions, word, chances)
