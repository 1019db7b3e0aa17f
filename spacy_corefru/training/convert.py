"""Verify the corpora and convert each split to a DocBin, with the teacher's tags where training uses them.

Gold names are the span groups `gold_names` (`id_` is the person, `kb_id_` the normal form) and `gold_unsure`.
Gold chains are in `user_data`, as RuCoCo has them: `gold_chains` and `gold_includes`.
"""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.util import filter_spans, is_package
from thinc.api import NumpyOps

from .corpora.document import Document
from .corpora.sources import CORPORA, Source, unpack
from .gold import CHAINS, INCLUDES, NAMES, UNSURE
from .vectors import build_vectors

PASSAGE_CHARACTERS = 2000
MOST_PASSAGES = 2000


def find_teacher(teacher: str, work: Path) -> str:
    """What `spacy.load` takes for a downloaded wheel, a pipeline's folder or an installed package."""
    path = Path(teacher)
    if path.is_file():
        return str(unpack(path, work / "unpacked" / "teacher", "config.cfg"))
    if path.is_dir():
        return teacher
    if not is_package(path.name):
        raise FileNotFoundError(
            f"The teacher {teacher} is missing. Run `spacy project assets` and see that no download fails, "
            "or set --vars.teacher to a folder or an installed package."
        )
    return path.name


def load_teacher(name: str, work: Path) -> Language:
    """The pipeline whose tags, parse, entities and vectors training learns from."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r"\[W095\]")
        teacher = spacy.load(find_teacher(name, work), exclude=["lemmatizer"])
    for _, component in teacher.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = NumpyOps(use_blis=False)
    return teacher


def convert(corpora: Path, lists: Path, work: Path, teacher_name: str) -> None:
    sources = [Source.open(corpus, corpora, lists, work / "unpacked") for corpus in CORPORA]
    for source in sources:
        source.verify()
    teacher = load_teacher(teacher_name, work)
    blank = spacy.blank("ru")
    blank.max_length = 10**7
    (work / "corpus").mkdir(parents=True, exist_ok=True)
    for source in sources:
        for split in source.splits():
            name = f"{source.corpus}.{split}"
            documents = source.read(split)
            if source.corpus == "dostoevsky":
                _save((to_doc(blank, novel) for novel in documents), work / "corpus" / f"{name}.whole.spacy")
            if source.corpus in ("dostoevsky", "fiction"):
                documents = [passage for document in documents for passage in passages(document)]
                documents = documents[:: len(documents) // MOST_PASSAGES + 1]
            docs = teacher.pipe((to_doc(teacher, document) for document in documents), batch_size=16)
            _save(docs, work / "corpus" / f"{name}.spacy")
            print(f"{name}: {len(documents)} documents", flush=True)
    build_vectors(teacher.vocab, work)


def _save(docs: Iterable[Doc], path: Path) -> None:
    stored = DocBin(store_user_data=True)
    for doc in docs:
        doc.tensor = np.zeros((0,), dtype="float32")
        stored.add(doc)
    stored.to_disk(path)


def passages(document: Document) -> Iterator[Document]:
    """Cut a long text at paragraph ends into pieces the size of a news article."""
    for match in re.finditer(rf".{{1,{PASSAGE_CHARACTERS}}}[^\n]*", document.text, re.DOTALL):
        low, high = match.span()
        names = [name for name in document.names if low <= name.start and name.end <= high]
        yield Document(
            document.name,
            match.group(),
            [replace(name, start=name.start - low, end=name.end - low) for name in names],
            [(start - low, end - low) for start, end in document.unsure if low <= start and end <= high],
        )


def to_doc(nlp: Language, document: Document) -> Doc:
    doc = nlp.make_doc(document.text)
    doc.user_data["name"] = document.name
    names = [
        doc.char_span(name.start, name.end, "PER", name.normal, span_id=name.person, alignment_mode="expand")
        for name in document.names
    ]
    doc.spans[NAMES] = filter_spans(span for span in names if span)
    unsure = [doc.char_span(start, end, alignment_mode="expand") for start, end in document.unsure]
    doc.spans[UNSURE] = [span for span in unsure if span]
    doc.user_data[CHAINS], doc.user_data[INCLUDES] = document.chains, document.includes
    return doc
