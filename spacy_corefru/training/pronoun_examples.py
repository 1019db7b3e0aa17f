"""The examples on which the pronoun ranker trains: gold chains, and pronouns put in place of repeated nouns."""

import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example

from ..document.clusters import Chains, write_chain_groups
from ..document.gold import PARTIAL, gold_chains
from ..document.texts import text_of, token_indexes
from ..evaluation.pronouns import GoldChains
from ..learning.labels import head_chains
from ..models.syntax import CATEGORIES
from ..russian.morphology import analyse
from ..russian.word_lists import word_list, word_table
from .convert import read_docs
from .editing import splice, without_gold
from .name_maker import NameMaker
from .plural_examples import with_couples

WITHOUT_NAMES = 0.12
"""The share of documents given no persons, so that the ranker also works alone."""
REPLACED = 0.6
MOST_WORDS_BACK = 45

_CASES = CATEGORIES["Case"][1:]
_CLASSES = {"Masc": "masc", "Fem": "femn", "Neut": "neut", "Plur": "plur"}
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "iobj", "obl", "obl:agent", "nmod")
_NAME_PARTS = ("flat:name", "appos", "flat:foreign")


def pronoun_examples(
    nlp: Language,
    folder: str,
    gold: list[str],
    made: list[str],
    couples: list[str],
    find_names: Callable[[Doc], Doc],
    seed: int,
) -> Iterator[Example]:
    """Endless shuffled epochs over the `gold` splits as they are, and the `made` ones with pronouns put in.

    With `couples`, splits to draw names from, documents are added in which a plural noun is «X и Y».
    """
    rng = random.Random(seed)
    docs = read_docs(nlp.vocab, folder, gold)
    docs += [with_pronouns(doc, rng) for split in made for doc in read_docs(nlp.vocab, folder, [split])]
    if couples:
        maker = NameMaker(read_docs(nlp.vocab, folder, couples), rng)
        docs += [edited for doc in docs if (edited := with_couples(nlp, doc, maker, rng))]
    examples = [Example(without_gold(doc), doc) for doc in docs]
    for example in examples:
        if rng.random() >= WITHOUT_NAMES:
            find_names(example.predicted)
    while True:
        yield from rng.sample(examples, len(examples))


def with_pronouns(doc: Doc, rng: random.Random) -> Doc:
    """«Завод закрыли, и рабочие завода ушли» becomes «... и его рабочие ушли», with the link as gold."""
    entities = _entities(doc)
    edits: list[tuple[int, int, Doc]] = []
    latest: dict[Hashable, int] = {}
    replaced = []
    for i, entity in sorted(entities.items()):
        token = doc[i]
        if token.dep_ in _NAME_PARTS:
            continue
        near = 2 < i - latest.get(entity, -MOST_WORDS_BACK) <= MOST_WORDS_BACK and entity in latest
        own = pronoun_for(token) if near and rng.random() < REPLACED and is_plain(token) else []
        if own and (not edits or own[0][0] > edits[-1][1]):
            edits += own
            replaced.append((own[0][0], entity))
        latest[entity] = i
    edited, moved = splice(doc, edits)
    removed = {i for start, end, _ in edits for i in range(start, end)}
    chains = defaultdict(list)
    inserted = {start for start, end, _ in edits if start == end}
    places = [(moved[i], entity) for i, entity in entities.items() if i not in removed]
    for place, entity in [*places, *((moved[i] - (i in inserted), entity) for i, entity in replaced)]:
        chains[entity].append((edited[place].idx, edited[place].idx + len(edited[place])))
    kept = [chains[entity] for entity in dict.fromkeys(entity for _, entity in replaced)]
    write_chain_groups(edited, Chains(kept, [[] for _ in kept]))
    edited.user_data[PARTIAL] = True
    return edited


def _entities(doc: Doc) -> dict[int, Hashable]:
    """For each noun, its gold chain; in raw text, its lemma, or that of its name's last word."""
    chains, includes = gold_chains(doc)
    if chains:
        words = text_of(doc)
        heads = head_chains(words, doc, GoldChains(doc.text, chains, includes))
        tokens = token_indexes(doc, words)
        return {int(tokens[word]): chain for word, chain in heads.items() if word < len(words)}
    entities: dict[int, Hashable] = {}
    for token in doc:
        if token.pos_ in ("NOUN", "PROPN"):
            top = token
            while top.dep_ in _NAME_PARTS and top.head.i < top.i:
                top = top.head
            while name := [child for child in top.rights if child.dep_ in _NAME_PARTS]:
                top = name[-1]
            entities[token.i] = analyse(top.text).lemma, "Number=Plur" in token.morph
    return entities


def is_plain(noun: Token) -> bool:
    """Whether the noun's phrase says no more than a pronoun would: it has no adjective or clause."""
    return all(child.dep_ in (*_NAME_PARTS, "det", "case") for child in noun.children)


def pronoun_for(token: Token) -> list[tuple[int, int, Doc]]:
    """The edits that turn a noun phrase into a pronoun; none if the phrase is broken by a mark or another word."""
    case = token.morph.get("Case", [])
    group = ["Plur"] if "Number=Plur" in token.morph else token.morph.get("Gender", [])
    if token.pos_ not in ("NOUN", "PROPN") or token.dep_ not in _ARGUMENTS or not group or not set(case) & set(_CASES):
        return []
    preposition = [child for child in token.lefts if child.dep_ == "case"]
    phrase = [word for word in token.subtree if word not in preposition]
    start, end = phrase[0].i, phrase[-1].i + 1
    if len(phrase) != end - start or any(word.is_punct or word.is_space for word in phrase):
        return []
    if any(neighbour.text == "-" for neighbour in (*token.doc[max(start - 1, 0) : start], *token.doc[end : end + 1])):
        return []
    form = _form(_CLASSES[group[0]], case[0].lower(), bool(preposition) and case != ["Nom"])
    if token.dep_ == "nmod" and not preposition:
        owner = token.head
        if case != ["Gen"] or owner.i != start - 1 or any(child.dep_ not in ("amod", "case") for child in owner.lefts):
            return []
        place = min([owner.i, *(child.i for child in owner.lefts if child.dep_ == "amod")])
        return [(place, place, _word(token.doc[place], form, "DET", "")), (start, end, Doc(token.vocab))]
    return [(start, end, _word(token.doc[start], form, "PRON", f"Case={case[0]}"))]


@cache
def _form(group: str, case: str, after_preposition: bool) -> str:
    """After a preposition a pronoun starts with «н»: «к нему»."""
    forms = [form for form in word_table("pronouns")[case] if form in word_list("pronouns", group)]
    return next((form for form in forms if form.startswith("н") == after_preposition), forms[0])


def _word(at: Token, form: str, pos: str, morph: str) -> Doc:
    return Doc(at.vocab, words=[form.title() if at.is_sent_start else form], pos=[pos], morphs=[morph], deps=["det"])
