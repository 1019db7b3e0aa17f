"""The step that fits the name lattice to a trained tagger."""

import random
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..document.gold import NAME_PARTS
from ..document.names import MENTIONS
from ..learning.name_lattice import Sample, Truth, fit_lattice
from ..names.possible_names import possible_names
from ..names.tagging import Tagging, tag
from ..russian.declension import GENDERS
from ..russian.morphology import CASES
from ..russian.spelling import fold
from ..text.text import Text
from .convert import NAME_LISTS, read_docs
from .name_examples import held_out, varied
from .name_maker import NameMaker
from .recipes import load_recipe
from .templates import NAMES, PEOPLE, from_templates

_BOOK_COPIES, _NOUNS_IN_BOOKS = 2, 0.7
_USUAL_CASES = (70, 12, 9, 4, 4, 1)
_LONGEST_STRING = 3
"""In words. Before there are weights to prune by, a longer name has too many readings."""


def train_lattice(config_file: Path, work: Path, weight_set: str) -> None:
    """Save the tagger's pipeline again, with the lattice's weights, in this config's folder under `work`."""
    settings = load_recipe(config_file, weight_set)["lattice"]
    nlp, rng = spacy.load(work / "person_mentions" / "model-last"), random.Random(settings["seed"])
    pipe: Any = nlp.get_pipe("person_mentions")
    splits = {split: read_docs(nlp.vocab, work / "corpus", [split]) for split in settings["gold"] + settings["taught"]}
    maker = NameMaker(chain(*splits.values()), rng, read_docs(nlp.vocab, work / "corpus", [NAME_LISTS]))

    def samples(docs: Iterable[Doc], is_gold: bool) -> list[Sample]:
        return [Sample.of(doc, tagging, is_gold) for doc in docs]

    def tagging(text: Text) -> Tagging:
        return tag(pipe.loaded_model, text, possible_names(text))

    gold, taught = ([doc for split in settings[key] for doc in held_out(splits[split])] for key in ("gold", "taught"))
    templates = islice(from_templates(nlp, maker, NAMES, PEOPLE), settings["made"])
    both = samples([*gold, *(varied(nlp, doc, maker, rng, False, 1) for doc in templates)], True)
    # The tagger has read the texts with normal forms, but not those forms. Made names give real places exact labels.
    to_read = samples((doc for doc in chain(*splits.values()) if any(own.kb_id_ for own in doc.spans[MENTIONS])), False)
    books = [Doc.from_docs(list(held_out(splits[split]))) for split in settings["books"]]
    both += samples((_renamed(nlp, doc, maker) for doc in (*gold, *taught, *books * _BOOK_COPIES)), True)
    to_read += both
    unseen = samples(taught, False)
    to_read += [own for own in unseen if not any(truth.normal for truth in own.names.values())]
    strings = list(islice(_strings(maker), settings["strings"]))
    # The tagger doubts a hero who is called by a common noun, and only a whole book can show that it is wrong.
    maker.noun_share = _NOUNS_IN_BOOKS
    to_cut = both + unseen + samples(books, False)
    to_cut += samples((_renamed(nlp, doc, maker) for doc in books * _BOOK_COPIES), True)
    pipe.lattice = fit_lattice(strings, rng.sample(to_read, len(to_read)), to_cut)
    nlp.to_disk(work / config_file.stem)


def _renamed(nlp: Language, doc: Doc, maker: NameMaker) -> Doc:
    """With made names in place of most of its own, and no labels on the rest."""
    doc = doc.copy()
    doc.spans[NAME_PARTS] = []
    return varied(nlp, doc, maker, maker.rng, True, 1)


def _strings(maker: NameMaker) -> Iterator[tuple[str, Truth, bool]]:
    """Names on their own. Where the caller gives no case, most are in the nominative."""
    rng = maker.rng
    while True:
        has_case, gender = rng.choice((True, False)), rng.choice(GENDERS)
        case = rng.choices(CASES, None if has_case else _USUAL_CASES)[0]
        pieces = maker.pieces(case, gender, rng.choice(("L", "L", "L", "L", "F", "F", "P", *[""] * 5)))
        if sum(len(piece.text) > 1 for piece in pieces) <= _LONGEST_STRING:
            roles = {fold(piece.text): piece.role for piece in pieces if piece.role}
            truth = Truth("".join(piece.nominative for piece in pieces), roles, gender, case)
            yield "".join(piece.text for piece in pieces), truth, has_case
