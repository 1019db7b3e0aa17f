"""Training the network of resolved text, on the roles that the teacher's parse gives to pronouns."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.tokens import Doc, Token
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed, load_config, registry
from thinc.api import set_dropout_rate

from ..components.base import WEIGHTS_FILE
from ..document.texts import text_of, token_indexes
from ..learning.lessons import Lesson, join_lessons, make_lesson
from ..models.convolution import build_convolution_encoder
from ..models.defaults import ENCODERS
from ..models.network import UNKNOWN, load_network, network_arrays
from ..models.weights import dump_arrays, load_arrays
from ..rewrite.roles import LONGEST_POSSESSED, PRONOUN_ROLES, ROLE, WEIGHTS, Role, build_role_network
from ..russian.morphology import analyse
from ..russian.pronouns import POSSESSIVE, possible_cases
from ..russian.spelling import fold
from .convert import read_docs
from .role_examples import durations, hard_sentences, with_any_pronouns


def teacher_role(pronoun: Token) -> int:
    """The pronoun's place in `PRONOUN_ROLES`; UNKNOWN for other words, and where the teacher contradicts itself."""
    cases, head = possible_cases(fold(pronoun.text)), pronoun.head
    # The teacher's tag for a possessive wavers between a determiner and a genitive. What it depends on does not.
    if POSSESSIVE in cases and (pronoun.pos_ == "DET" or pronoun.dep_ in ("det", "nmod")):
        if pronoun.dep_ not in ("det", "nmod") or head.pos_ not in ("NOUN", "PROPN", "ADJ"):
            return UNKNOWN
        if head.i < pronoun.i:
            # After its noun it stands where the owner would: «лицо его».
            return PRONOUN_ROLES.index(Role("gen") if head.i == pronoun.i - 1 and head.pos_ == "NOUN" else None)
        length = _possessed_length(pronoun)
        return PRONOUN_ROLES.index(Role("gen", length) if length else None)
    case = "".join(pronoun.morph.get("Case", [])).lower()
    verb = analyse(head.text)
    lacks_a_governor = pronoun.dep_ == "obj" and verb.may_be("VERB") and not verb.may_be("tran")
    return (
        PRONOUN_ROLES.index(Role(case))
        if case in cases and pronoun.pos_ == "PRON" and not lacks_a_governor
        else UNKNOWN
    )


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


def _lesson(reference: Doc) -> Lesson:
    text = text_of(reference)
    tokens, roles = token_indexes(reference, text), np.full(len(text), UNKNOWN)
    for i in np.flatnonzero(text.has("NPRO")).tolist():
        roles[i] = teacher_role(reference[tokens[i]])
    return make_lesson(text, reference, **{ROLE: roles})


def _stream(splits: dict[str, list[Doc]], settings: dict[str, Any]) -> Iterator[Doc]:
    rng, docs = random.Random(settings["seed"]), [doc for own in splits.values() for doc in own]
    times, hard = durations(docs), list(hard_sentences(docs))
    while True:
        doc = rng.choice(rng.choices(list(splits.values()), list(settings["splits"].values()))[0])
        yield with_any_pronouns(doc, times, rng) if rng.random() < settings["made"] else doc
        for sentence in rng.sample(hard, min(settings["hard"], len(hard))):
            yield with_any_pronouns(sentence, times, rng)


def train_roles(config: Path, work: Path) -> None:
    """Go on from the encoder of the trained pronoun ranker, and save the weights under `work`."""
    settings = registry.resolve(load_config(config, interpolate=True))["training"]
    fix_random_seed(settings["seed"])
    start = work / "pronoun_anaphora" / "model-last" / "pronoun_anaphora" / WEIGHTS_FILE
    network = build_role_network(build_convolution_encoder(**ENCODERS[WEIGHTS]))
    set_dropout_rate(load_network(network, load_arrays(start), str(start), partly=True), settings["dropout"])
    vocab, optimizer, total = spacy.blank("ru").vocab, settings["optimizer"], 0.0
    docs = _stream({split: read_docs(vocab, work / "corpus", [split]) for split in settings["splits"]}, settings)
    for step, batch in enumerate(islice(minibatch_by_words(docs, settings["size"]), settings["max_steps"]), 1):
        lesson = join_lessons(list(map(_lesson, batch)))
        logits, backprop = network.begin_update(lesson.inputs)
        loss, gradients = lesson.loss(logits)
        backprop(gradients)
        network.finish_update(optimizer)
        optimizer.step_schedules()
        total += loss
        if step % settings["eval_frequency"] == 0:
            print(f"step {step}: loss {total:.0f}", flush=True)
            total = 0.0
    (work / WEIGHTS).mkdir(exist_ok=True)
    (work / WEIGHTS / WEIGHTS_FILE).write_bytes(dump_arrays(network_arrays(network)))
