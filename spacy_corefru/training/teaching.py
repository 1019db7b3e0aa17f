"""The transformer labels the names of raw texts, for the small tagger and the lattice to learn from."""

import random
import re
from pathlib import Path
from typing import Any

import numpy as np
from spacy.tokens import Doc, DocBin, Span
from thinc.api import Config

from ..components.pipeline import bundled_configs
from ..document.gold import NAME_PARTS, UNSURE
from ..document.groups import span_at
from ..document.names import MENTIONS
from ..document.texts import text_of
from ..names.boundaries import is_name, with_whole_edges
from ..names.proposals import tagged_ranges
from ..names.tagging import GENDERS, ROLES, Tagging, tag
from ..russian.declension import FIRST, PATRONYMIC
from ..russian.diminutives import common_genders, is_common_patronymic
from ..russian.lexicon import default_lexicon
from ..russian.morphology import CASES
from ..text.text import Text
from .bundle import assemble
from .convert import read_docs
from .name_maker import set_case


def teach(config_file: Path, work: Path, weights: Path) -> None:
    """Write each split of the config into `work/taught`. A stopped run goes on with the splits that it had not done."""
    config: Any = Config().from_disk(config_file)["teaching"]
    nlp = assemble(weights, {"person_mentions": bundled_configs(config["accurate"])["person_mentions"]})
    pipe: Any = nlp.get_pipe("person_mentions")
    (work / "taught").mkdir(exist_ok=True)
    for split, count in config["documents"].items():
        file, rng = work / "taught" / f"{split}.spacy", random.Random(config["seed"])
        inputs = config_file, work / "corpus" / file.name, weights / f"{pipe.bundled}.npz"
        if not file.exists() or any(own.stat().st_mtime > file.stat().st_mtime for own in inputs):
            docs = read_docs(nlp.vocab, work / "corpus", [split])
            # Those with normal forms teach the lattice most, so they go first.
            docs = sorted(rng.sample(docs, len(docs)), key=lambda doc: not doc.spans[MENTIONS])[:count]
            for doc in docs:
                (text,) = pipe.texts_of([doc])
                label_names(doc, tag(pipe.loaded_model, text, np.arange(len(text))), config["sure"], rng)
            DocBin(docs=docs).to_disk(file)
            print(f"{split}: {sum(len(doc.spans[MENTIONS]) for doc in docs)} names", flush=True)


def label_names(doc: Doc, tagging: Tagging, sure: float, rng: random.Random) -> None:
    """Make a tagging the Doc's gold. A name keeps the normal form that the Doc had for the same span.

    Roles and genders are drawn by their probabilities, so that a student learns where they are in doubt.
    """
    text, lexicon = text_of(doc), default_lexicon()
    normals = {(span.start, span.end): span.kb_id_ for span in doc.spans[MENTIONS]}
    doubtful = np.flatnonzero(tagging.tags.max(axis=1, initial=0) < sure).tolist()
    doc.spans[UNSURE] = [span_at(doc, text.of_word(i)) for i in doubtful]
    doc.spans[MENTIONS], doc.spans[NAME_PARTS], done = [], [], 0
    for start, end in (with_whole_edges(text, *own, lexicon) for own in tagged_ranges(tagging.tags)[0]):
        if done <= start < end and is_name(text, start, end, lexicon):
            assert tagging.cases is not None and tagging.roles is not None and tagging.genders is not None
            span, done = span_at(doc, text.extent(start, end)), end
            doc.spans[MENTIONS].append(
                Span(doc, span.start, span.end, "PER", kb_id=normals.get((span.start, span.end), ""))
            )
            words = [i for i in range(start, end) if len(text.key(i).strip(".")) > 1 and "." not in text.key(i)]
            (gender,) = rng.choices(GENDERS, tagging.genders[words or [start]].mean(axis=0).tolist())
            set_case(span, CASES[tagging.cases[words or [start]].mean(axis=0).argmax()], gender)
            for i in words:
                word, (role,) = span_at(doc, text.of_word(i)), rng.choices(ROLES, tagging.roles[i].tolist())
                doc.spans[NAME_PARTS].append(
                    Span(doc, word.start, word.end, _plain_role(text, start, i) or role, kb_id=gender)
                )


def _plain_role(text: Text, start: int, i: int) -> str | None:
    """In news a lone name is a surname, so the transformer is apt to take «Пьер» and «Аркадьич» for such."""
    word = text.words[i]
    if common_genders(word.lemma) and not word.may_be("Surn") and i == start:
        return FIRST
    is_patronymic = word.mostly("Patr") or is_common_patronymic(re.sub("(?<=[иы]ч)(?:а|у|ем|ом|е)$", "", word.key))
    return PATRONYMIC if is_patronymic and i > start and common_genders(text.words[i - 1].lemma) else None
