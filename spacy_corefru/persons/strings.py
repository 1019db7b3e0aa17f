"""Comparing names on their own, outside any text."""

from ..names.joint import choose, weigh_together
from ..names.record import Form, PersonName
from ..names.strings import read_string
from .comparison import contradicts, shares_a_name


def same_person(one: str | PersonName, other: str | PersonName) -> bool:
    """Whether two names can be one person's: they share a name, and no part or gender contradicts."""
    given = [name for name in (one, other) if isinstance(name, PersonName)]
    prepared = [read_string(name, None, None) for name in (one, other) if not isinstance(name, PersonName)]
    options, evidence = [own[0] for own in prepared], [own[1] for own in prepared]
    # «Иванов» and «Иванова» are two people, so a name that can be a nominative is read on its own.
    together = weigh_together(options, evidence)
    for own, chances, context in zip(options, together, evidence, strict=True):
        alone = choose(own, weigh_together([own], [context])[0], context)
        clear = alone.case == "nom" and max(part.prior for part in own.readings[0].parts) > -3
        given.append(alone if clear else choose(own, chances, context))
    first, second = map(Form.of, given)
    return not any(name.family for name in given) and shares_a_name(first, second) and not contradicts(first, second)
