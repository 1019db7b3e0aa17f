"""Comparing names on their own, outside any text."""

from ..names.elsewhere import Elsewhere
from ..names.record import Form, PersonName
from ..names.strings import read_string
from .comparison import contradicts, shares_a_name


def same_person(one: str | PersonName, other: str | PersonName) -> bool:
    """Whether two names can be one person's: they share a name, and no part or gender contradicts."""
    given = [name for name in (one, other) if isinstance(name, PersonName)]
    written = [read_string(name, None, None)[0] for name in (one, other) if not isinstance(name, PersonName)]
    for place, own in enumerate(written):
        own.start, own.end = place, place + 1
    elsewhere = Elsewhere(written, [1] * len(written))
    for own in written:
        # «Иванов» and «Иванова» are two people, so a name that can be a nominative is read on its own.
        if own.name().case != "nom" or not any(part.is_familiar for part in own.best.parts):
            elsewhere.weigh(own)
        given.append(own.name())
    first, second = map(Form.of, given)
    return not any(name.family for name in given) and shares_a_name(first, second) and not contradicts(first, second)
