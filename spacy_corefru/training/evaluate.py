"""The measurements behind every figure in the docs. All start from raw text."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model

from ..components.pronoun_anaphora import PronounLinker
from ..document.names import MENTIONS
from ..document.person import Person
from ..evaluation.counts import Counts, Scores, summary
from ..evaluation.factrueval import Fields, score_entities, score_mentions
from ..evaluation.scorers import person_counts
from ..models.feature_weights import bundled_weights
from ..models.small_encoder import bundled_network
from ..names.pieces import PARTICLES
from ..persons.linking import LINKER
from ..rewrite.roles import WEIGHTS, build_role_network
from ..russian.spelling import fold
from ..text.text import Extent
from .chain_measures import Judged, chain_scores, curve, link_scores, replacement_scores, teacher_scores
from .collection import collection_scores
from .convert import read_docs, to_doc
from .corpora.document import Document
from .corpora.factrueval import read_book
from .corpora.labelled import LABELLED, read_chat, read_labelled, read_post_chains
from .corpora.sources import Source
from .name_measures import declension_scores, name_word_scores, whole_characters
from .speech_measures import labelled_scores, novel_scores, reference_scores
from .wrapping import wrapping_scores

PARTS = (
    "factrueval",
    "dostoevsky",
    "wrapped_names",
    "nerel",
    "runormas",
    "taiga",
    "chat",
    "name_lists",
    "collection",
    "speech",
    "rucoco",
    "rucor",
    "telegram",
)


def track2_answer(person: Person) -> Fields:
    """factRuEval has one value for each first name, and counts a regnal number as a nickname."""
    numeral = person.suffix if person.suffix and person.suffix.isupper() else None
    fields = [("firstname", word) for word in (person.first or "").split()]
    last = person.last or ""
    fields += [("lastname", word) for word in ([last] if fold(last.split(" ")[0]) in PARTICLES else last.split())]
    fields += [("patronymic", person.patronymic or ""), ("nickname", person.nickname or numeral or "")]
    return [(field, value.rstrip(".")) for field, value in fields if value]


def factrueval_scores(nlp: Language, source: Source, split: str) -> Scores:
    """Both tracks, the second in its three variants."""
    counts: dict[str, list[Counts]] = {"track1": [], "track2": [], "track2_lenient": [], "track2_exact": []}
    for name in source.documents(split):
        book = read_book(source.root, name)
        doc = nlp(book.text)
        extents = [(span.start_char, span.end_char) for span in doc.spans[MENTIONS]]
        answers = [track2_answer(person) for person in doc._.persons]
        counts["track1"].append(score_mentions(book, extents))
        counts["track2"].append(score_entities(book, answers))
        counts["track2_lenient"].append(score_entities(book, answers, lenient=True))
        counts["track2_exact"].append(score_entities(book, answers, exact=True))
    return {track: summary(own) for track, own in counts.items()}


def _cluster_scores(nlp: Language, documents: Iterable[Document], is_novel: bool) -> Scores:
    examples = [Example(nlp(document.text), to_doc(nlp, document)) for document in documents]
    whole = {"whole_characters": sum(map(whole_characters, examples))} if is_novel else {}
    return summary(list(map(person_counts, examples))) | whole


def nominative_scores(normals_of: Callable[[str], dict[tuple[int, int], str]], references: Iterable[Doc]) -> Scores:
    """RuNormAS spans have no types, so the persons are those that the teacher tags, with the same edges."""
    right = total = 0
    for reference in references:
        persons = {(ent.start, ent.end) for ent in reference.ents if ent.label_ == "PER"}
        normals = normals_of(reference.text)
        for span in (span for span in reference.spans[MENTIONS] if (span.start, span.end) in persons):
            normal = normals.get((span.start_char, span.end_char))
            total += 1
            right += normal is not None and fold(normal).split() == fold(span.kb_id_).split()
    return {"exact": round(right / max(total, 1), 4), "gold": total}


def _normals(nlp: Language, text: str) -> dict[Extent, str]:
    doc = nlp(text)
    return {(span.start_char, span.end_char): span._.person_name.normal for span in doc.spans[MENTIONS]}


def judge(docs: Iterable[Doc], documents: Iterable[Document]) -> list[Judged]:
    """Each annotated Doc with its gold."""
    return [Judged(doc, document) for doc, document in zip(docs, documents, strict=True)]


def _coreference_scores(nlp: Language, roles: Model, source: Source, split: str, converted: Path | None) -> Scores:
    documents = read_post_chains(source, split) if source.corpus == "telegram" else source.read(split)
    if not documents:
        return {}
    texts = judge(nlp.pipe(document.text for document in documents), documents)
    scores = link_scores(texts)
    if source.corpus == "rucoco":
        scores |= chain_scores(texts) | {"replacements": replacement_scores(texts, roles)}
        if converted:
            scores |= teacher_scores(texts, roles, read_docs(nlp.vocab, converted, [f"rucoco.{split}"]))
        linker = nlp.get_pipe("pronoun_anaphora")
        assert isinstance(linker, PronounLinker)
        usual, linker.threshold = linker.threshold, 0.0
        scores["by_threshold"] = curve(judge((linker(text.doc) for text in texts), documents))
        linker.threshold = usual
    return scores


def _speech_scores(nlp: Language, sources: dict[str, Source], split: str) -> Scores:
    scores: Scores = {"dostoevsky": novel_scores(nlp, sources["dostoevsky"].read(split))}
    for corpus in LABELLED:
        if documents := read_labelled(sources[corpus], split):
            scores[corpus] = labelled_scores(nlp, documents)
    for name, labels in (("third_person", split), ("titles", f"{split}.books")):
        if documents := read_labelled(sources["fiction"], labels):
            scores[f"fiction_{name}"] = reference_scores(nlp, documents)[name]
    return scores


def _name_scores(nlp: Language, sources: dict[str, Source], split: str, converted: Path | None, part: str) -> Scores:
    if part == "factrueval":
        return factrueval_scores(nlp, sources[part], split)
    if part == "wrapped_names":
        return wrapping_scores(nlp, (document.text for document in sources["rucoco"].read(split)))
    if part == "runormas":
        references = read_docs(nlp.vocab, converted, [f"runormas.{split}"]) if converted else None
        return nominative_scores(partial(_normals, nlp), references) if references else {}
    if part == "chat":
        messages = read_chat(sources["taiga"].labels, split)
        return name_word_scores(nlp, messages) if messages else {}
    if split not in sources[part].splits():
        return {}
    if part == "name_lists":
        return declension_scores(sources[part], split)
    documents = sources[part].read(split)
    return (
        name_word_scores(nlp, documents) if part == "taiga" else _cluster_scores(nlp, documents, part == "dostoevsky")
    )


def evaluate(
    nlp: Language, weights: Path, sources: dict[str, Source], split: str, converted: Path | None, parts: Sequence[str]
) -> Scores:
    """The scores of some of PARTS. `weights` is the folder that has the linker and the network of resolved text.

    `converted` is the folder that `convert` wrote. Without that, what needs the teacher is left out.
    """
    scores, roles = {}, bundled_network(WEIGHTS, build_role_network, weights)
    for part in parts:
        if part == "speech":
            scores[part] = _speech_scores(nlp, sources, split)
        elif part in ("rucoco", "rucor", "telegram"):
            scores[part] = _coreference_scores(nlp, roles, sources[part], split, converted)
        else:
            with nlp.select_pipes(enable=["person_mentions", "name_coref"]):
                scores[part] = (
                    collection_scores(nlp, sources["nerel"], split, bundled_weights(LINKER, weights))
                    if part == "collection"
                    else _name_scores(nlp, sources, split, converted, part)
                )
    return {part: own for part, own in scores.items() if own}
