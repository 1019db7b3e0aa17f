"""From a text with its persons and pronouns to who said what."""

from collections.abc import Sequence
from typing import NamedTuple

from thinc.api import Model

from ..text.speech.record import NARRATION, Style
from ..text.text import Text
from .mentions import TELLER, Chances, Mentions, Reading, likeliest_person
from .parties import find_parties
from .pronouns import Overrides, override_pronouns
from .ranking import Parts, rank_speakers, rank_titles
from .titles import TitleMaker

THRESHOLD, TURN_THRESHOLD = 0.55, 0.7
"""The rankers are too sure of the turns of a dialogue, where one wrong guess runs through them all."""
TITLE_THRESHOLD = 0.8


class Attribution(NamedTuple):
    parts: list[Parts]
    """Those of each speech of the text."""
    titles: dict[int, int]
    """The person of each word that is a title."""
    pronouns: Overrides


def speech_thresholds(text: Text) -> list[float]:
    """For each speech, the lowest probability at which it is given a speaker or an addressee."""
    return [TURN_THRESHOLD if own.style in (Style.DASH, Style.LABEL) else THRESHOLD for own in text.speech.speeches]


def attribute(network: Model, reading: Reading, thresholds: Sequence[float]) -> Attribution:
    """All that `quote_speakers` finds in a text, given a threshold for each speech."""
    maker = TitleMaker(reading.text, reading.names, reading.sources, network.attrs["vectors"])
    options = rank_titles(network, maker)
    parties = find_parties(reading.text, reading.names)
    options |= {word: [] if person is None else [(person, 1.0)] for word, person in parties.items()}
    maker.nouns[list(parties)] = True
    mentions = Mentions(reading, maker.nouns, options)
    parts = rank_speakers(network, reading, mentions)
    for i, speech in enumerate(reading.text.speech.speeches):
        if speech.parent != NARRATION:
            parts[i] = Parts(*(_with_teller(chances, parts[speech.parent].speaker) for chances in parts[i]))
    likeliest = {word: likeliest_person(dict(own)) for word, own in options.items()}
    titles = {
        word: person for word, (person, chance) in likeliest.items() if person is not None and chance >= TITLE_THRESHOLD
    }
    return Attribution(parts, titles, override_pronouns(reading, mentions, parts, thresholds))


def _with_teller(chances: Chances, teller: Chances) -> Chances:
    """In a speech that quotes another, «я сказал» is its own speaker."""
    found = {entity: chance for entity, chance in chances.items() if entity != TELLER}
    for entity, chance in teller.items():
        found[entity] = found.get(entity, 0.0) + chance * chances.get(TELLER, 0.0)
    return found
