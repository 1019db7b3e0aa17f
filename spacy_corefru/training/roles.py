"""Training the network of resolved text, on the roles that the teacher's parse gives to pronouns."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, Token
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed, load_config, registry
from thinc.api import Model

from ..components.network import WEIGHTS_FILE
from ..document.words import Words
from ..models.layers import dense, param, softmax
from ..models.vectors import Vectors
from ..models.weights import dump_arrays, load_arrays
from ..rewrite.roles import LONGEST_POSSESSED, ROLES, WEIGHTS, Role, build_role_network, load_role_network
from ..russian.morphology import analyse
from ..russian.pronouns import POSSESSIVE, possible_cases
from ..russian.spelling import fold
from .gold import read_docs
from .losses import UNKNOWN, cross_entropy, lay_out, make_lesson, train_step
from .role_examples import durations, hard_sentences, with_any_pronouns

SIDE_WEIGHT = 0.1


def teacher_role(pronoun: Token) -> int:
    """The pronoun's place in `ROLES`; UNKNOWN for other words, and where the teacher contradicts itself."""
    cases, head = possible_cases(fold(pronoun.text)), pronoun.head
    # The teacher's tag for a possessive wavers between a determiner and a genitive. What it depends on does not.
    if POSSESSIVE in cases and (pronoun.pos_ == "DET" or pronoun.dep_ in ("det", "nmod")):
        if pronoun.dep_ not in ("det", "nmod") or head.pos_ not in ("NOUN", "PROPN", "ADJ"):
            return UNKNOWN
        if head.i < pronoun.i:
            # After its noun it stands where the owner would: «лицо его».
            return ROLES.index(Role("gen") if head.i == pronoun.i - 1 and head.pos_ == "NOUN" else None)
        length = _possessed_length(pronoun)
        return ROLES.index(Role("gen", length) if length else None)
    case = "".join(pronoun.morph.get("Case", [])).lower()
    verb = analyse(head.text)
    lacks_a_governor = pronoun.dep_ == "obj" and verb.may_be("VERB") and not verb.may_be("tran")
    return ROLES.index(Role(case)) if case in cases and pronoun.pos_ == "PRON" and not lacks_a_governor else UNKNOWN


def _possessed_length(pronoun: Token) -> int | None:
    """How many words after a possessive its owner can stand, if anywhere."""
    noun, doc = pronoun.head, pronoun.doc
    nouns = [noun, *(child for child in noun.rights if child.dep_ == "conj" and child.i <= noun.i + 3)]
    # «Его жена и дети» are both his. With a word of its own, as in «его жена и её сестра», the second is not.
    nouns = [own for own in nouns if own == noun or all(child.dep_ in ("cc", "amod") for child in own.lefts)]
    end = nouns[-1].i + 1
    while end + 1 < len(doc) and doc[end].text == "-" and not doc[end - 1].whitespace_ and not doc[end].whitespace_:
        end += 2
    inside = doc[pronoun.i + 1 : end]
    has_genitive = any(
        _is_genitive_of(child) for own in (*nouns, doc[end - 1]) for child in own.rights if child.i >= end
    )
    is_plain = all(word.is_alpha or word.text == "-" or word.like_num or "-" in word.text for word in inside)
    is_own = any(word.lower_.startswith("собственн") and word.pos_ == "ADJ" for word in inside)
    fits = all(own.pos_ == "NOUN" for own in nouns) and is_plain and not is_own and not has_genitive
    return len(inside) if fits and len(inside) <= LONGEST_POSSESSED else None


def _is_genitive_of(child: Token) -> bool:
    """Any noun with no preposition counts: «её решение задачи», and also «его управление страной»."""
    return child.dep_ in ("nmod", "iobj", "obl:agent") and all(word.dep_ != "case" for word in child.children)


def teacher_roles(words: Words, reference: Doc) -> np.ndarray:
    """`teacher_role` of each word."""
    tokens, roles = words.tokens(reference), np.full(len(words), UNKNOWN)
    for i in np.flatnonzero(words.has("NPRO")).tolist():
        roles[i] = teacher_role(reference[tokens[i]])
    return roles


def _stream(splits: dict[str, list[Doc]], settings: dict[str, Any]) -> Iterator[Doc]:
    rng, docs = random.Random(settings["seed"]), [doc for own in splits.values() for doc in own]
    times, hard = durations(docs), list(hard_sentences(docs))
    while True:
        doc = rng.choice(rng.choices(list(splits.values()), list(settings["splits"].values()))[0])
        yield with_any_pronouns(doc, times, rng) if rng.random() < settings["made"] else doc
        for sentence in rng.sample(hard, min(settings["hard"], len(hard))):
            yield with_any_pronouns(sentence, times, rng)


def _learn(model: Model, docs: Sequence[Doc]) -> float:
    texts = list(map(Words, docs))
    roles = list(map(teacher_roles, texts, docs))

    def task_loss(states: np.ndarray, starts: np.ndarray) -> tuple[float, np.ndarray]:
        logits, backprop = dense(model, "roles", states)
        loss, gradient = cross_entropy(softmax(logits), lay_out(roles, starts, len(states)))
        return loss, backprop(gradient)

    lessons = [make_lesson(model, words, doc) for words, doc in zip(texts, docs, strict=True)]
    return train_step(model, lessons, task_loss, SIDE_WEIGHT)


def train_roles(config: Path, work: Path) -> None:
    """Go on from the encoder of the trained pronoun ranker, and save the weights under `work`."""
    settings = registry.resolve(load_config(config, interpolate=True))["training"]
    fix_random_seed(settings["seed"])
    start = work / "pronoun_anaphora" / "model-last" / "pronoun_anaphora" / WEIGHTS_FILE
    arrays, fresh = load_arrays(start, str(start)), build_role_network().initialize()
    arrays = {name: param(fresh, name) for name in fresh.param_names} | arrays
    model = load_role_network(arrays, Vectors.from_arrays(arrays, str(start)), str(start))
    model.attrs["dropout_rate"] = settings["dropout"]
    vocab, shares, optimizer = spacy.blank("ru").vocab, settings["splits"], settings["optimizer"]
    splits = {split: read_docs(vocab, work / "corpus", [split]) for split in shares}
    docs = _stream(splits, settings)
    loss = 0.0
    for step, batch in zip(
        range(1, settings["max_steps"] + 1), minibatch_by_words(docs, settings["size"]), strict=False
    ):
        loss += _learn(model, batch)
        model.finish_update(optimizer)
        optimizer.step_schedules()
        if step % settings["eval_frequency"] == 0:
            print(f"step {step}: loss {loss:.0f}", flush=True)
            loss = 0.0
    (work / WEIGHTS).mkdir(exist_ok=True)
    (work / WEIGHTS / WEIGHTS_FILE).write_bytes(dump_arrays({name: param(model, name) for name in model.param_names}))
