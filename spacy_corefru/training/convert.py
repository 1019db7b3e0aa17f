"""Verify the corpora and convert each split to a DocBin, with the teacher's tags where training uses them."""

import random
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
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
from ..names.bundled import bundled_lattice
from ..names.finding import parse_names
from ..names.record import PersonName
from ..quotes.mentions import is_one_person
from ..russian.lexicon import default_lexicon
from ..text.text import Text
from .corpora.casts import CAST, read_casts
from .corpora.document import Document, GoldName
from .corpora.labelled import LABELLED, labels_folder, read_chat, read_labelled, read_scenes
from .corpora.sources import CORPORA, Source, unpack
from .titled_novels import with_titles
from .vectors import build_vectors

PASSAGE_CHARACTERS = 2000
MOST_PASSAGES = 2000
TITLED_COPIES = 3
NAME_LISTS = "name_lists.train"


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
            if source.corpus in ("dostoevsky", "fiction", "taiga", "telegram"):
                documents = [passage for document in documents for passage in passages(document)]
                documents = documents[:: len(documents) // MOST_PASSAGES + 1]
            nlp = blank if source.corpus == "name_lists" else teacher
            docs = nlp.pipe((to_doc(nlp, document) for document in documents), batch_size=16)
            DocBin(docs=docs).to_disk(work / "corpus" / f"{name}.spacy")
            print(f"{name}: {len(documents)} documents", flush=True)
    messages = teacher.pipe(to_doc(teacher, message) for message in read_chat(sources[0], "train"))
    DocBin(docs=messages).to_disk(work / "corpus" / "chat.train.spacy")
    convert_speech({source.corpus: source for source in sources}, blank, work / "corpus")
    splits = sorted(path.stem for path in (work / "corpus").glob("*.train.spacy") if path.stem != NAME_LISTS)
    build_vectors(teacher.vocab, read_docs(Vocab(), work / "corpus", splits), work / "vectors.npz")


def convert_speech(sources: dict[str, Source], nlp: Language, folder: Path) -> None:
    """Write the splits that say who speaks. They need no teacher."""

    def write(name: str, documents: Iterable[Document], is_whole: bool = False) -> None:
        docs = [
            with_speech(to_doc(nlp, replace(document, chains=[], includes=[])), document, is_whole)
            for document in documents
        ]
        DocBin(docs=docs, store_user_data=True).to_disk(folder / f"{name}.spacy")

    for split in sources["dostoevsky"].splits():
        write(f"dostoevsky.{split}.whole", sources["dostoevsky"].read(split))
    novels = sources["dostoevsky"].read("train")
    write("dostoevsky.train.passages", (own for novel in novels for own in _speech_passages(novel)))
    for corpus, split in product(LABELLED, ("train", "dev")):
        write(f"{corpus}.{split}.speech", read_labelled(sources[corpus], split))
    books = [(nlp.make_doc(book.text), cast) for book, cast in read_casts(sources["fiction"], "train")]
    for doc, cast in books:
        doc.user_data[CAST] = cast
    DocBin(docs=(doc for doc, _ in books), store_user_data=True).to_disk(folder / "fiction.train.casts.spacy")
    write("fiction.train.books", read_labelled(sources["fiction"], "train.books"))
    for kind in ("speech", "pronouns"):
        write(
            f"scenes.train.{kind}", read_scenes(labels_folder(sources["fiction"]) / f"scenes.{kind}.txt"), is_whole=True
        )
    rng = random.Random(0)
    for corpus, originals, copies in (
        ("dostoevsky", novels, TITLED_COPIES),
        ("fiction", read_labelled(sources["fiction"], "train"), 1),
    ):
        parsed = [(original, _parsed_names(original)) for original in originals]
        write(f"{corpus}.train.titled", (with_titles(*own, rng) for own in parsed for _ in range(copies)))


def _speech_passages(novel: Document) -> Iterator[Document]:
    """Less the gold of characters whom only other passages name: it would teach that they are nobody."""
    for passage in passages(novel, 2 * PASSAGE_CHARACTERS):
        absent = {name.person for name in novel.names} - {name.person for name in passage.names} - {""}
        speeches = [own for own in passage.speeches if absent.isdisjoint((*own.speakers, *own.addressees))]
        references = [own for own in passage.references if own.person not in absent]
        yield replace(passage, speeches=speeches, references=references)


def _parsed_names(novel: Document) -> dict[int, PersonName]:
    """By the grammar alone, since no tagger is trained yet."""
    text = Text(novel.text)
    ranges = dict(sorted(text.between(name.start, name.end) for name in novel.names)).items()
    return {
        text.of_word(own.start)[0]: own.name
        for own in parse_names(text, ranges, None, bundled_lattice(), default_lexicon())
    }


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
    """The documents of converted splits, named like `nerel.train`."""
    paths = [Path(folder) / f"{split}.spacy" for split in splits]
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"{path} is missing. Run `spacy project run convert` first.")
    return [doc for path in paths for doc in DocBin().from_disk(path).get_docs(vocab)]
