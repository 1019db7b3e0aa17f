"""Verify the corpora and convert each split to a DocBin, with the teacher's tags where training uses them."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.util import filter_spans, is_package
from spacy.vocab import Vocab
from thinc.api import NumpyOps

from ..document.clusters import Chains, write_chain_groups
from ..document.gold import UNSURE
from ..document.index import PERSONS
from ..document.names import MENTIONS
from .corpora.document import Document
from .corpora.sources import CORPORA, Source, unpack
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
    """Write a DocBin for each split, and the word vectors, under `work`."""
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
                DocBin(docs=(to_doc(blank, novel) for novel in documents)).to_disk(
                    work / "corpus" / f"{name}.whole.spacy"
                )
            if source.corpus in ("dostoevsky", "fiction"):
                documents = [passage for document in documents for passage in passages(document)]
                documents = documents[:: len(documents) // MOST_PASSAGES + 1]
            docs = teacher.pipe((to_doc(teacher, document) for document in documents), batch_size=16)
            DocBin(docs=docs).to_disk(work / "corpus" / f"{name}.spacy")
            print(f"{name}: {len(documents)} documents", flush=True)
    splits = sorted(path.stem for path in (work / "corpus").glob("*.train.spacy"))
    build_vectors(teacher.vocab, read_docs(Vocab(), work / "corpus", splits), work / "vectors.npz")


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
    """The document with its gold under the keys that the components write. A name's `kb_id_` is its normal form."""
    doc = nlp.make_doc(document.text)
    spans = [
        (doc.char_span(own.start, own.end, "PER", own.normal, alignment_mode="expand"), own) for own in document.names
    ]
    doc.spans[MENTIONS] = filter_spans(span for span, _ in spans if span)
    doc.spans[PERSONS] = [Span(doc, span.start, span.end, own.person) for span, own in spans if span and own.person]
    doc.spans[UNSURE] = list(filter(None, (doc.char_span(*own, alignment_mode="expand") for own in document.unsure)))
    write_chain_groups(doc, Chains(document.chains, document.includes))
    return doc


def read_docs(vocab: Vocab, folder: str | Path, splits: Iterable[str]) -> list[Doc]:
    """The documents of converted splits, named like `nerel.train`."""
    paths = [Path(folder) / f"{split}.spacy" for split in splits]
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"{path} is missing. Run `spacy project run convert` first.")
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]
