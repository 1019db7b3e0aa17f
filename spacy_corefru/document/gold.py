"""The gold of a reference Doc. It is under the keys that the components write, so corrected output is training data."""

from spacy.tokens import Doc, Span

from .clusters import DEFAULT_PREFIX, Chains, cluster_keys, stored_prefix
from .index import PERSONS
from .links import LINKS, has_links
from .names import MENTIONS
from .nouns import has_chains
from .persons import has_persons

UNSURE = "unsure_mentions"
"""A span group of words that may or may not be names. They teach nothing, and are not scored."""
NAME_PARTS = "name_parts"
"""A span group of name words. Each has its role as its label and its person's gender as its `kb_id_`, if known."""
PARTIAL = "partial_clusters"
"""A key of `user_data`: the gold leaves some pronouns and titles unmarked, so an unmarked one teaches nothing."""
NO_PERSON = "-"
"""Where the gold is partial, the label in `persons` of a pronoun or a title that stands for none of its people."""
NARRATOR = "narrator"
"""The label of a narrator who has no name."""
PERSON_LABELS = ("PER", "PERSON")


def gold_names(doc: Doc) -> list[Span] | None:
    """The spans of `person_mentions`, or without that group the `PER` entities; `None` if the Doc has neither."""
    if MENTIONS in doc.spans:
        return list(doc.spans[MENTIONS])
    return [ent for ent in doc.ents if ent.label_ in PERSON_LABELS] if doc.has_annotation("ENT_IOB") else None


def unsure_spans(doc: Doc) -> list[Span]:
    """Those of UNSURE, and where entities are the gold, the tokens that they say nothing of."""
    missing = [] if MENTIONS in doc.spans else [doc[token.i : token.i + 1] for token in doc if not token.ent_iob]
    return [*doc.spans.get(UNSURE, ()), *missing]


def gold_persons(doc: Doc) -> list[tuple[Span, str]]:
    """Each gold name that is in `persons`, with the label that it has there."""
    labels = {i: span.label_ for span in doc.spans.get(PERSONS, ()) for i in range(span.start, span.end)}
    exact = {(span.start, span.end): span.label_ for span in doc.spans.get(PERSONS, ())}
    names = ((name, exact.get((name.start, name.end), labels.get(name.start))) for name in gold_names(doc) or ())
    return [(name, label) for name, label in names if label]


def gold_chains(doc: Doc, prefix: str | None = None) -> Chains:
    """The clusters under this prefix, by default the one that the Doc was annotated with."""
    keys = cluster_keys(doc, prefix or stored_prefix(doc, LINKS, MENTIONS) or DEFAULT_PREFIX)
    places = {key: place for place, key in enumerate(keys)}
    return Chains(
        [[(span.start_char, span.end_char) for span in doc.spans[key]] for key in keys],
        [[places[member] for member in doc.spans[key].attrs.get("includes", ()) if member in places] for key in keys],
    )


def knows_persons_only(doc: Doc) -> bool:
    """Whether the gold of pronouns is not in clusters but in `persons`, which then has only some of them."""
    return bool(doc.user_data.get(PARTIAL)) and bool(doc.spans.get(PERSONS)) and not gold_chains(doc).mentions


def has_gold_phrases(doc: Doc) -> bool:
    """Whether the Doc has clusters. Those that the first three components alone wrote say nothing of noun phrases."""
    without_nouns = (has_persons(doc) or has_links(doc)) and not has_chains(doc)
    return not without_nouns and any(gold_chains(doc).mentions)
