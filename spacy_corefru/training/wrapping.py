"""Whether markup around names changes the persons of a text."""

import random
from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc

from ..document.index import read_annotations

WRAPPERS = (
    "[{}](https://example.org/people/17?from=news)",
    "**{}**",
    "_{}_",
    "__{}__",
    '<a href="/people/17" class="link">{}</a>',
    "<b>{}</b>",
    "[id4821|{}]",
    "{}¹",
    "{}[12]",
    "🔥{}",
    "{}👍",
    "\x1b[1m{}\x1b[0m",
)


def _cast(doc: Doc) -> list[tuple[str, str | None, int]]:
    return [(own.identity.name, own.identity.gender, len(own.mentions)) for own in read_annotations(doc).persons]


def wrapping_scores(nlp: Language, texts: Iterable[str]) -> dict[str, float]:
    """Of the texts with persons, the share in which these stay the same when every other name is wrapped."""
    rng, verdicts = random.Random(0), []
    for doc in nlp.pipe(texts):
        wrapped = doc.text
        for start, end in reversed(sorted(read_annotations(doc).names)[::2]):
            wrapped = wrapped[:start] + rng.choice(WRAPPERS).format(wrapped[start:end]) + wrapped[end:]
        if _cast(doc):
            verdicts.append(_cast(nlp(wrapped)) == _cast(doc))
    return {"same": round(sum(verdicts) / max(len(verdicts), 1), 4), "count": len(verdicts)}
