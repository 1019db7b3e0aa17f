"""Verify the corpora and convert each split to a DocBin, with the teacher's tags where training uses them."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.util import filter_spans, is_package
from spacy.vocab import Vocab
from thinc.api import NumpyOps

from ..document.clusters import Chains, write_chain_groups
from ..document.gold import NAME_PARTS, NO_PERSON, PARTIAL, UNSURE
from ..document.index import PERSONS
from ..document.names import MENTIONS
from ..document.quotes import QUOTES
from ..document.texts import text_of
from ..models.defaults import OPEN
from ..models.vectors import VECTORS
from ..quotes.mentions import is_one_person
from ..text.text import Text
from .corpora.casts import CAST, read_casts
from .corpora.document import Document, GoldName
from .corpora.labelled import LABELLED, read_chain_scenes, read_chat, read_labelled, read_post_chains, read_scenes
from .corpora.sources import Source, corpora_of, unpack
from .corpora.telegram import posts_of
from .processes import in_processes
from .vectors import build_vectors

PASSAGE_CHARACTERS = 2000
MOST_PASSAGES = 3000
NAME_LISTS = "name_lists.train"
_CUT_INTO_PASSAGES = ("dostoevsky", "fiction", "taiga")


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


@cache
def load_teacher(name: str, work: Path) -> Language:
    """The pipeline whose tags, parse, entities and vectors training learns from."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r"\[W095\]")
        teacher = spacy.load(find_teacher(name, work), exclude=["lemmatizer"])
    for _, component in teacher.pipeline:
        for layer in component.model.walk() if hasattr(component, "model") else ():
            layer.ops = NumpyOps(use_blis=False)
    return teacher


def convert(sources: dict[str, Source], work: Path, teacher_name: str, jobs: int = 1) -> None:
    """Write a DocBin for each split of these corpora, and the word vectors, under `work`."""
    for source in sources.values():
        source.verify()
    folder, teacher_name = work / "corpus", find_teacher(teacher_name, work)
    folder.mkdir(parents=True, exist_ok=True)
    tasks = [
        (source, split)
        for source in sources.values()
        for split in source.splits()
        if split == "train" or source.corpus not in _CUT_INTO_PASSAGES
    ]
    in_processes(partial(_convert_split, teacher_name, folder), tasks, jobs)
    teacher = load_teacher(teacher_name, work)
    posts = sources["telegram"]
    labelled = {f"telegram.{split}.chains": read_post_chains(posts, split) for split in ("train", "dev")}
    labelled["chat.train"] = read_chat(posts.labels, "train")
    for kind in ("chains", "groups"):
        labelled[f"scenes.train.{kind}"] = list(read_chain_scenes(posts.labels / f"scenes.{kind}.txt"))
    for name, documents in labelled.items():
        DocBin(docs=teacher.pipe(to_doc(teacher, own) for own in documents)).to_disk(folder / f"{name}.spacy")
    _convert_speech(sources, folder)
    # All the sets of weights share the vectors, so only open texts choose their words.
    splits = [f"{corpus}.train" for corpus in (*corpora_of(OPEN), "chat") if f"{corpus}.train" != NAME_LISTS]
    build_vectors(teacher.vocab, read_docs(Vocab(), folder, splits), work / f"{VECTORS}.npz")


def _convert_split(teacher_name: str, folder: Path, task: tuple[Source, str]) -> str:
    (source, split), teacher = task, load_teacher(teacher_name, folder.parent)
    documents = source.read(split)
    if source.corpus == "telegram":
        documents = posts_of(documents)
    elif source.corpus in _CUT_INTO_PASSAGES:
        documents = [passage for document in documents for passage in passages(document)]
        documents = documents[:: len(documents) // MOST_PASSAGES + 1]
    nlp = _blank() if source.corpus == "name_lists" else teacher
    docs = nlp.pipe((to_doc(nlp, document) for document in documents), batch_size=32)
    DocBin(docs=docs).to_disk(folder / f"{source.corpus}.{split}.spacy")
    return f"{source.corpus}.{split}: {len(documents)} documents"


@cache
def _blank() -> Language:
    nlp = spacy.blank("ru")
    nlp.max_length = 10**7
    return nlp


def write_speech(file: Path, documents: Iterable[Document], is_whole: bool = False) -> None:
    """Write a split that says who speaks. It needs no teacher."""
    docs = [with_speech(to_doc(_blank(), replace(own, chains=[], includes=[])), own, is_whole) for own in documents]
    DocBin(docs=docs, store_user_data=True).to_disk(file)


def _convert_speech(sources: dict[str, Source], folder: Path) -> None:
    novels, fiction = sources["dostoevsky"].read("train"), sources["fiction"]
    write_speech(folder / "dostoevsky.train.whole.spacy", novels)
    write_speech(folder / "dostoevsky.train.passages.spacy", (own for one in novels for own in _speech_passages(one)))
    for corpus, split in product(sources.keys() & LABELLED, ("train", "dev")):
        write_speech(folder / f"{corpus}.{split}.speech.spacy", read_labelled(sources[corpus], split))
    books = [(_blank().make_doc(book.text), cast) for book, cast in read_casts(fiction, "train")]
    for doc, cast in books:
        doc.user_data[CAST] = cast
    DocBin(docs=(doc for doc, _ in books), store_user_data=True).to_disk(folder / "fiction.train.casts.spacy")
    write_speech(folder / "fiction.train.books.spacy", read_labelled(fiction, "train.books"))
    for kind in ("speech", "pronouns"):
        scenes = read_scenes(fiction.labels / f"scenes.{kind}.txt")
        write_speech(folder / f"scenes.train.{kind}.spacy", scenes, is_whole=True)


def _speech_passages(novel: Document) -> Iterator[Document]:
    """Less the gold of characters whom only other passages name: it would teach that they are nobody."""
    for passage in passages(novel, 2 * PASSAGE_CHARACTERS):
        absent = {name.person for name in novel.names} - {name.person for name in passage.names} - {""}
        speeches = [own for own in passage.speeches if absent.isdisjoint((*own.speakers, *own.addressees))]
        references = [own for own in passage.references if own.person not in absent]
        yield replace(passage, speeches=speeches, references=references)


def with_speech(doc: Doc, document: Document, is_whole: bool) -> Doc:
    """Add the gold speakers, titles and pronouns. `is_whole` says that an unmarked one stands for no person."""
    marked = {own.start for own in (*document.names, *document.references)}
    text = text_of(doc)
    mentions = (text.of_word(i) for i in range(len(text)) if is_whole and _may_be_person(text, i))
    unmarked = [GoldName(*extent) for extent in mentions if extent[0] not in marked]
    for own in (*document.references, *unmarked):
        if span := doc.char_span(own.start, own.end, own.person or NO_PERSON, alignment_mode="expand"):
            doc.spans[PERSONS].append(span)
    doc.spans[QUOTES] = []
    for speech in document.speeches:
        speaker, addressee = (own[0] if len(own) == 1 else "" for own in (speech.speakers, speech.addressees))
        if span := doc.char_span(speech.start, speech.end, speaker, addressee, alignment_mode="expand"):
            doc.spans[QUOTES].append(span)
    doc.user_data[PARTIAL] = True
    return doc


def _may_be_person(text: Text, i: int) -> bool:
    word = text.words[i]
    before_name = i + 1 < len(text) and text.words[i + 1].capitalised and not text.sentence_start[i + 1]
    return is_one_person(text, i) or (word.may_be("anim") and word.may_be("lower") and not before_name)


def passages(document: Document, characters: int = PASSAGE_CHARACTERS) -> Iterator[Document]:
    """Cut a long text at paragraph ends into pieces, by default the size of a news article."""
    for match in re.finditer(rf".{{1,{characters}}}[^\n]*", document.text, re.DOTALL):
        low, high = match.span()
        spans = {
            key: _within(getattr(document, key), low, high) for key in ("names", "speeches", "references", "parts")
        }
        unsure = [(start - low, end - low) for start, end in document.unsure if low <= start and end <= high]
        yield Document(document.name, match.group(), unsure=unsure, **spans)


def _within(spans: Iterable[Any], low: int, high: int) -> list[Any]:
    return [
        replace(own, start=own.start - low, end=own.end - low) for own in spans if low <= own.start < own.end <= high
    ]


def to_doc(nlp: Language, document: Document) -> Doc:
    """The document with its gold under the keys that the components write. A name's `kb_id_` is its normal form."""
    doc = nlp.make_doc(document.text)
    spans = [
        (doc.char_span(own.start, own.end, "PER", own.normal, alignment_mode="expand"), own) for own in document.names
    ]
    doc.spans[MENTIONS] = filter_spans(span for span, _ in spans if span)
    doc.spans[PERSONS] = [Span(doc, span.start, span.end, own.person) for span, own in spans if span and own.person]
    doc.spans[UNSURE] = list(filter(None, (doc.char_span(*own, alignment_mode="expand") for own in document.unsure)))
    parts = (doc.char_span(own.start, own.end, own.role, own.gender, alignment_mode="expand") for own in document.parts)
    doc.spans[NAME_PARTS] = list(filter(None, parts))
    write_chain_groups(doc, Chains(document.chains, document.includes))
    return doc


def read_docs(vocab: Vocab, folder: str | Path, splits: Iterable[str]) -> list[Doc]:
    """The documents of converted splits, named like `nerel.train`. A split is one file, or a folder of shards."""
    paths = []
    for split in splits:
        file = Path(folder) / f"{split}.spacy"
        paths += [file] if file.exists() else sorted((Path(folder) / split).glob("*.spacy")) or [file]
        if not paths[-1].exists():
            raise FileNotFoundError(f"{file} is missing. Run the workflow's earlier steps first.")
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]
