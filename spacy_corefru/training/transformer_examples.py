"""The examples on which the transformer is fine-tuned. Each teaches all the components that its gold can."""

import random
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..document.gold import NAME_PARTS, UNSURE
from ..document.groups import span_at
from ..document.names import MENTIONS, read_names
from ..document.persons import read_persons
from ..names.tagging import ROLES
from ..russian.spelling import fold
from .convert import NAME_LISTS, read_docs
from .editing import without_gold
from .name_examples import varied
from .name_maker import NameMaker
from .processes import LANES
from .templates import NAMES, from_templates

_PACKED_TOGETHER = 400

Lane = list[tuple[Doc, list[str]]]
"""Documents, each with the factories that learn from it."""


def draw_documents(nlp: Language, folder: Path, splits: Iterable[Mapping[str, Any]], seed: int) -> Lane:
    """Each `split` as many times as its `passes` say, in random order, with the factories that it `teaches`.

    In place of its own documents, a split may give its names to a number of texts that are `made` from templates.
    """
    rng, drawn, lists = random.Random(seed), [], read_docs(nlp.vocab, folder, [NAME_LISTS])
    for settings in splits:
        docs = read_docs(nlp.vocab, folder, [settings["split"]])
        if "made" in settings:
            maker = NameMaker(docs, rng, lists)
            docs = [
                varied(nlp, own, maker, rng, False, 3)
                for own in islice(from_templates(nlp, maker, NAMES), settings["made"])
            ]
        else:
            has_names = any(doc.spans[MENTIONS] for doc in docs)
            for doc in () if has_names else docs:
                del doc.spans[MENTIONS]
            whole, part = divmod(round(settings["passes"] * len(docs)), len(docs))
            docs = docs * whole + rng.sample(docs, part)
            if has_names and settings["teaches"] == ["person_mentions"]:
                maker = NameMaker(docs, rng, lists)
                docs = [varied(nlp, doc, maker, rng, False, 1) for doc in docs]
        drawn += [(doc, settings["teaches"]) for doc in docs]
    return rng.sample(drawn, len(drawn))


def pack_steps(documents: Lane, words_per_lane: int, rng: random.Random) -> list[list[Lane]]:
    """Each step has lanes of about equal length. A document is never cut, so a long one is a long lane."""
    steps = []
    for start in range(0, len(documents), _PACKED_TOGETHER):
        lanes: list[Lane] = []
        for document in sorted(documents[start : start + _PACKED_TOGETHER], key=lambda own: -len(own[0])):
            if roomy := [lane for lane in lanes if lane_size(lane) + len(document[0]) <= words_per_lane]:
                rng.choice(roomy).append(document)
            else:
                lanes.append([document])
        lanes.sort(key=lane_size)
        own = [lanes[i : i + LANES] for i in range(0, len(lanes), LANES)]
        steps += rng.sample(own, len(own))
    return steps


def lane_size(lane: Lane) -> int:
    """In tokens."""
    return sum(len(doc) for doc, _ in lane)


def make_example(reference: Doc, teaches_names: bool, annotate: Callable[[Doc], Doc]) -> Example:
    """`annotate` gives the persons and links that later components build on, and labels for names that have none."""
    annotated, reference = annotate(without_gold(reference)), reference.copy()
    if teaches_names:
        if MENTIONS not in reference.spans:
            _label_names(reference, annotated)
        _label_parts(reference, annotated)
    return Example(annotated, reference)


def _label_names(reference: Doc, annotated: Doc) -> None:
    """A name is one on which the teacher and the small tagger agree. Where only one finds it, it teaches nothing."""
    ours = {(span.start, span.end) for span in annotated.spans[MENTIONS]}
    theirs = {(span.start, span.end) for span in reference.ents if span.label_ == "PER"}
    reference.spans[MENTIONS] = [Span(reference, *own, "PER") for own in sorted(ours & theirs)]
    reference.spans[UNSURE] = [Span(reference, *own) for own in sorted(ours ^ theirs)]


def _label_parts(reference: Doc, annotated: Doc) -> None:
    """Add what the grammar is sure of: the roles and gender of a person with a first name and another part.

    The gold comes after them in the group, and so has the last word.
    """
    names = {name.extent: name.name for name in read_names(annotated)}
    gold = {(span.start_char, span.end_char) for span in reference.spans[MENTIONS]}
    parts = []
    for person in read_persons(annotated):
        if len(person.identity.first or "") > 2 and (person.identity.last or person.identity.patronymic):
            for extent in gold.intersection(person.mentions):
                name, span = names[extent], span_at(reference, extent)
                roles = {fold(getattr(name, role) or ""): role for role in ROLES}
                words = name.normal.split() if len(name.normal.split()) == len(span) else [""] * len(span)
                parts += [
                    Span(
                        reference,
                        token.i,
                        token.i + 1,
                        word and roles.get(fold(word), ""),
                        kb_id=person.identity.gender or "",
                    )
                    for token, word in zip(span, words, strict=True)
                ]
    reference.spans[NAME_PARTS] = [*parts, *reference.spans.get(NAME_PARTS, ())]
