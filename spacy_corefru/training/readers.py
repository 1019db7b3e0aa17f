"""The corpus readers that the configs name. spaCy finds them through the `spacy_readers` entry points."""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from pathlib import Path
from weakref import WeakKeyDictionary

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from .cast_examples import cast_examples
from .convert import read_docs, to_doc
from .corpora.coreference import read_rucoco_file
from .editing import without_gold
from .speech_examples import speech_examples

Reader = Callable[[Language], Iterator[Example]]


_STREAMS: "WeakKeyDictionary[Language, Iterator[Example]]" = WeakKeyDictionary()


def _one_stream(make: Reader) -> Reader:
    """`spacy train` builds its corpus twice, to initialise and to train. The second goes on from the first."""

    def read(nlp: Language) -> Iterator[Example]:
        if nlp not in _STREAMS:
            _STREAMS[nlp] = make(nlp)
        return _STREAMS[nlp]

    return read


def _annotator(*pipelines: str | None) -> Callable[[Doc], Doc]:
    loaded = [spacy.load(pipeline) for pipeline in pipelines if pipeline]
    return lambda doc: reduce(lambda annotated, nlp: nlp(annotated), loaded, doc)


def converted_splits(folder: str, splits: list[str], names: str | None = None, pronouns: str | None = None) -> Reader:
    """`names` and `pronouns` are saved pipelines whose annotations the examples come with."""

    @cache
    def examples(nlp: Language) -> list[Example]:
        annotate = _annotator(names, pronouns)
        return [Example(annotate(without_gold(doc)), doc) for doc in read_docs(nlp.vocab, folder, splits)]

    return lambda nlp: iter(examples(nlp))


def speech_stream(folder: str, shares: dict[str, float], names: str, pronouns: str, seed: int) -> Reader:
    """See `speech_examples`. `names` and `pronouns` are the saved pipelines that annotate the examples."""
    return _one_stream(lambda nlp: speech_examples(nlp, folder, shares, _annotator(names, pronouns), seed))


def cast_splits(folder: str, labelled: list[str], chains: list[str], made: int, names: str, seed: int) -> Reader:
    """See `cast_examples`. `names` is a saved pipeline that finds the names."""

    @cache
    def examples(nlp: Language) -> list[Example]:
        return list(cast_examples(nlp, folder, labelled, chains, made, _annotator(names), seed))

    return lambda nlp: iter(examples(nlp))


def rucoco_files(folder: str | None) -> Reader:
    """The user's own `.json` files. Their persons come from the pipeline that is being trained."""

    @cache
    def examples(nlp: Language) -> list[Example]:
        paths = sorted(Path(folder).rglob("*.json")) if folder else []
        if not paths:
            raise ValueError(
                f"There are no .json files in {folder}. Set --paths.train and --paths.dev to folders of them."
            )
        references = [to_doc(nlp, read_rucoco_file(path)) for path in paths]
        return [Example(nlp.get_pipe("name_coref")(without_gold(doc)), doc) for doc in references]

    return lambda nlp: iter(examples(nlp))
