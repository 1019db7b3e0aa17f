"""Examples of «X и Y ... они», of which the gold corpora have few."""

import random
from collections.abc import Iterator

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..document.clusters import Chains, write_chain_groups
from ..document.gold import gold_chains
from ..evaluation.pronouns import GoldChains
from ..russian.declension import GENDERS
from ..russian.pronouns import Kind
from .editing import splice
from .name_maker import UD_CASES, NameMaker

LONGEST_PHRASE = 4


def with_couples(nlp: Language, doc: Doc, maker: NameMaker, rng: random.Random, opens: bool = False) -> Doc | None:
    """«Туристы заблудились, их нашли» becomes «Олег Котов и Анна Рогова заблудились, их нашли».

    If the couple `opens` the text, only its sentence and a few after it are kept.
    """
    chains, includes = gold_chains(doc)
    plurals = list(_lone_plurals(doc, GoldChains(doc.text, chains, includes)))
    if not plurals:
        return None
    chain, span, case = rng.choice(plurals)
    form = rng.choice(("F L", "F L", "L", "F"))
    names = [maker.name(case, rng.choice(GENDERS), form) for _ in range(rng.choice((2, 2, 2, 3)))]
    joints = [", "] * (len(names) - 2) + [" и ", ""]
    if case == "nomn" and len(names) == 2 and rng.random() < 0.2:
        names[1], joints[0] = maker.name("ablt", rng.choice(GENDERS), form), " с "
    written = "".join(name + joint for name, joint in zip(names, joints, strict=True))
    edited, _ = splice(doc, [(span.start, span.end, nlp.make_doc(written))])
    shift = len(written) - len(span.text)

    def moved(offset: int) -> int:
        return offset + shift * (offset >= span.end_char)

    kept = [
        [(moved(start), moved(end)) for start, end in own if not span.start_char <= start < end <= span.end_char]
        for own in chains
    ]
    start = span.start_char
    for name, joint in zip(names, joints, strict=True):
        includes[chain].append(len(kept))
        kept.append([(start, start + len(name))])
        includes.append([])
        start += len(name) + len(joint)
    if opens:
        sentences = [own for own in edited.sents if own.end_char > span.start_char][: rng.randint(2, 4)]
        first, last = sentences[0].start_char, sentences[-1].end_char
        edited = edited[sentences[0].start : sentences[-1].end].as_doc()
        kept = [[(start - first, end - first) for start, end in own if first <= start < end <= last] for own in kept]
    write_chain_groups(edited, Chains(kept, includes))
    return edited


def _lone_plurals(doc: Doc, gold: GoldChains) -> Iterator[tuple[int, Span, str]]:
    """The short phrases for several people that are their chain's only noun, with the chain and the case."""
    chains = [chain for *_, chain in gold.nouns]
    with_pronouns = {chain for chain, kind in gold.pronouns.values() if kind == Kind.PERSONAL}
    for start, end, chain in gold.nouns:
        span = doc.char_span(start, end)
        if (
            span
            and len(span) <= LONGEST_PHRASE
            and chain in with_pronouns
            and chains.count(chain) == 1
            and not gold.includes[chain]
        ):
            morph = span.root.morph
            if "Number=Plur" in morph and "Animacy=Anim" in morph and all(token.is_alpha for token in span):
                yield from ((chain, span, case) for case, name in UD_CASES.items() if f"Case={name}" in morph)
