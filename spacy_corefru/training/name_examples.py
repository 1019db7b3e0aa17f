"""The endless stream of examples on which the name tagger trains."""

import random
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example

from ..document.gold import NAME_PARTS, UNSURE
from ..document.names import MENTIONS
from ..document.texts import text_of, token_indexes, word_range
from ..names.eponyms import names_a_thing
from ..russian.lexicon import default_lexicon
from ..russian.morphology import CODES
from .convert import read_docs
from .editing import splice
from .name_maker import NameMaker
from .templates import from_templates

RENAMED_DOCUMENTS = 0.25
LOWER_CASE, UPPER_CASE, WRAPPED = 0.05, 0.025, 0.06
TEMPLATES_PER_DOCUMENT = 1


def name_examples(
    nlp: Language, folder: str, gold: dict[str, float], silver: dict[str, float], seed: int
) -> Iterator[Example]:
    """Draw documents from splits by their weights. Silver splits take their names from the teacher."""
    rng = random.Random(seed)
    splits = {split: read_docs(nlp.vocab, folder, [split]) for split in gold | silver}
    if silver:
        _label_by_teacher([doc for split in silver for doc in splits[split]])
    maker = NameMaker((doc for docs in splits.values() for doc in docs), rng)
    templates = from_templates(nlp, maker)
    while True:
        (split,) = rng.choices(list(splits), list((gold | silver).values()))
        doc = varied(nlp, rng.choice(splits[split]), maker, rng, rng.random() < RENAMED_DOCUMENTS, 1)
        yield Example(doc, doc)
        for _ in range(TEMPLATES_PER_DOCUMENT):
            doc = varied(nlp, next(templates), maker, rng, False, 3)
            yield Example(doc, doc)


def _label_by_teacher(docs: Sequence[Doc]) -> None:
    """Take the teacher's persons, and mark as unsure the words on which it is probably wrong."""
    texts = [text_of(doc) for doc in docs]
    entities = [doc.to_array("ENT_TYPE")[token_indexes(doc, words)] for doc, words in zip(docs, texts, strict=True)]
    personal = [own == docs[0].vocab.strings["PER"] for own in entities]
    stems = [words.codes[:, CODES.index("stem")] * words.has("title") for words in texts]
    # It calls «Газпрому» a person now and then, against its own verdict on the stem elsewhere.
    overall = np.split(_share_by_stem(np.concatenate(stems), np.concatenate(personal)), np.cumsum([*map(len, texts)]))
    for doc, words, entity, person, stem, share in zip(docs, texts, entities, personal, stems, overall, strict=False):
        persons = [ent for ent in doc.ents if ent.label_ == "PER" and "\n" not in ent.text]
        ranges = zip(persons, map(partial(word_range, words), persons), strict=True)
        doc.spans[MENTIONS] = [
            ent for ent, (start, end) in ranges if not names_a_thing(words, start, end, default_lexicon())
        ]
        wavering = (_share_by_stem(stem, person) % 1 > 0) | (np.abs(share - person) > 0.75)
        name_like = words.has("Name", 0.5) | words.has("Surn", 0.5) | words.has("Patr", 0.5)
        missed = (entity == 0) & (name_like | ~(words.has("known") | words.has("latin")))
        thing = person & words.has("known") & (words.has("Geox", 0.9) | words.has("Orgn", 0.9))
        doc.spans[UNSURE] = [
            doc[i : i + 1] for i in token_indexes(doc, words)[words.has("title") & (wavering | missed | thing)].tolist()
        ]


def _share_by_stem(stems: np.ndarray, flags: np.ndarray) -> np.ndarray:
    groups = np.unique(stems, return_inverse=True)[1]
    return (np.bincount(groups, flags) / np.bincount(groups))[groups]


def varied(nlp: Language, doc: Doc, maker: NameMaker, rng: random.Random, rename: bool, boost: int) -> Doc:
    """The document with other names, in another letter case, or wrapped into lines; mostly as it is."""
    draw = rng.random() / boost
    respell = str.lower if draw < LOWER_CASE else str.upper if draw < LOWER_CASE + UPPER_CASE else str
    edits = []
    for span in doc.spans[MENTIONS] if rename else ():
        if rng.random() < 0.7 and (name := maker.replacement(nlp, span)):
            edits.append((span.start, span.end, name))
    if not rename and rng.random() < WRAPPED:
        for token in list(doc)[rng.randint(1, 9) :: rng.randint(6, 12)]:
            if token.whitespace_:
                line_end = Doc(doc.vocab, words=[token.text, "\n"], spaces=[False, False])
                edits.append((token.i, token.i + 1, line_end))
    if not edits and respell is str:
        return doc
    edited, moved = splice(doc, sorted(edits, key=lambda edit: edit[0]), respell)
    for key in (MENTIONS, UNSURE, *([] if rename else [NAME_PARTS])):
        spans = (
            Span(edited, moved[span.start], moved[span.end], span.label_, kb_id=span.kb_id_)
            for span in doc.spans.get(key, ())
        )
        edited.spans[key] = [span for span in spans if len(span)]
    return edited
