"""The transformer reads raw texts once. Its names and its states are kept, for the small networks to learn from."""

import hashlib
import math
import random
import re
import shutil
from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from ...components.base import BATCH_DOCS, BATCH_TOKENS
from ...components.pipeline import bundled_configs
from ...document.gold import NAME_PARTS, UNSURE
from ...document.groups import span_at
from ...document.names import MENTIONS
from ...document.texts import text_of
from ...limits import batches
from ...models.defaults import in_set
from ...models.network import transformer_of
from ...models.transformer.shared import TRANSFORMER
from ...models.weights import bundled_arrays, dump_arrays, load_arrays
from ...names.boundaries import is_name, with_whole_edges
from ...names.proposals import tagged_ranges
from ...names.tagging import GENDERS, ROLES, Tagging, tag
from ...russian.declension import FIRST, PATRONYMIC
from ...russian.diminutives import common_genders, is_common_patronymic
from ...russian.lexicon import default_lexicon
from ...russian.morphology import CASES
from ...text.text import Text
from ..convert import read_docs
from ..name_examples import HELD_OUT
from ..name_maker import set_case
from ..processes import in_processes
from ..recipes import load_recipe

SHARD_WORDS = 120_000


class _Shard(NamedTuple):
    file: Path
    docs: bytes


def teach(config_file: Path, work: Path, weights: Path, weight_set: str, jobs: int) -> None:
    """Write each split of the config into `work/taught`, in shards. A stopped run goes on with those not yet done."""
    config, vocab, shards = load_recipe(config_file, weight_set)["teaching"], spacy.blank("ru").vocab, []
    teacher = [weights / f"{in_set(weight_set, name)}.npz" for name in (TRANSFORMER, "accurate/person_mentions")]
    for split, words in config["words"].items():
        inputs = (*teacher, work / "corpus" / f"{split}.spacy")
        stamp = hashlib.sha256(repr((config["seed"], config["sure"], words)).encode())
        for file in inputs:
            stamp.update(file.read_bytes())
        folder = work / "taught" / split
        if not (folder / stamp.hexdigest()).exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            (folder / stamp.hexdigest()).touch()
        docs = read_docs(vocab, work / "corpus", [split])
        for number, own in enumerate(_in_shards(random.Random(config["seed"]).sample(docs, len(docs)), words)):
            if not (file := folder / f"{number:03}.spacy").exists():
                shards.append(_Shard(file, DocBin(docs=own).to_bytes()))
    in_processes(partial(_teach_shard, weights, weight_set, config["sure"]), shards, jobs)


def _in_shards(docs: list[Doc], words: int) -> Iterator[list[Doc]]:
    """The first documents, up to about so many words. A shard has a multiple of HELD_OUT, for `is_held_out`."""
    totals = np.cumsum(list(map(len, docs)))
    count = min(int(totals.searchsorted(words)) + 1, len(docs))
    size = HELD_OUT * math.ceil(count * SHARD_WORDS / totals[count - 1] / HELD_OUT)
    return (docs[start : min(start + size, count)] for start in range(0, count, size))


@cache
def teaching_component(weights: Path, weight_set: str, factory: str) -> Any:
    """One with its accurate model. Only that is used, so the set need have no other weights yet."""
    pipe: Any = spacy.blank("ru").add_pipe(factory, config=bundled_configs(True, weight_set)[factory])
    pipe.from_arrays(bundled_arrays(*pipe.bundled, folder=weights), str(weights))
    return pipe


def _teach_shard(weights: Path, weight_set: str, sure: float, shard: _Shard) -> str:
    pipe, rng = teaching_component(weights, weight_set, "person_mentions"), random.Random(shard.file.name)
    docs, states = list(DocBin().from_bytes(shard.docs).get_docs(pipe.vocab)), []
    for batch in batches(docs, len, BATCH_DOCS, BATCH_TOKENS):
        texts = pipe.texts_of(batch)
        states += cast(Any, transformer_of(pipe.model)).states(texts)
        for doc, text in zip(batch, texts, strict=True):
            label_names(doc, tag(pipe.model, text, np.arange(len(text))), sure, rng)
    # Each word's state is stored in bytes, with a scale of its own.
    rows = np.concatenate(states, dtype="float32")
    scales = np.abs(rows).max(axis=1, keepdims=True) / 127
    arrays = {"rows": np.round(rows / scales).astype("int8"), "scales": scales}
    shard.file.with_suffix(".npz").write_bytes(dump_arrays(arrays | {"lengths": np.array(list(map(len, states)))}))
    DocBin(docs=docs).to_disk(shard.file.with_suffix(".part"))
    shard.file.with_suffix(".part").replace(shard.file)
    return f"{shard.file.parent.name}/{shard.file.stem}: {len(rows)} words"


def shards_of(work: Path, split: str) -> list[Path]:
    """Those of a split that was taught."""
    if shards := sorted((work / "taught" / split).glob("*.spacy")):
        return shards
    raise FileNotFoundError(f"{split} is not in {work / 'taught'}. Add it to the config of the step `teach`.")


def read_shard(vocab: Vocab, file: Path) -> Iterator[tuple[Doc, np.ndarray]]:
    """Each document with the transformer's names, and its state for each word."""
    arrays = load_arrays(file.with_suffix(".npz"))
    bounds = pairwise([0, *arrays["lengths"].cumsum().tolist()])
    for doc, (start, end) in zip(DocBin().from_disk(file).get_docs(vocab), bounds, strict=True):
        yield doc, arrays["rows"][start:end] * arrays["scales"][start:end]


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
