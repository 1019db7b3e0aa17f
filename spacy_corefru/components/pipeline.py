"""The whole pipeline, as the command line and Spark run it."""

import re
from collections.abc import Iterable, Sequence
from os import PathLike
from os.path import abspath
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..document.appearances import read_appearances
from ..limits import MOST_CHARACTERS, too_long
from ..models.defaults import DEFAULT, accurate_model, require_weight_set
from ..persons.collection import Collection, collect
from ..persons.known import KnownPeople
from .name_coref import NameCoref
from .trainable import NetworkComponent

COMPONENTS = ("person_mentions", "name_coref", "pronoun_anaphora", "noun_coref", "quote_speakers")
NETWORKS = tuple(factory for factory in COMPONENTS if factory != "name_coref")
"""Those that have an encoder."""
TOKENIZER_CACHE = 100_000
"""spaCy's default of 10,000 strings is small for an inflected language."""
_MANY_MARKS = re.compile(r"(?:[^\W_]*[\W_]){12}|.{200}")
"""spaCy peels marks off a stretch with no spaces one by one, in quadratic time. Such a stretch is left as one token,
which changes no result: the components find the words in it themselves."""


class Choice(NamedTuple):
    """Which pipeline to load, as plain data that can go to another process."""

    model: str | None = None
    nouns: bool = True
    quotes: bool = True
    accurate: bool = False
    weights: str = DEFAULT

    def require_valid(self) -> None:
        """Raise a `ValueError` if there is no such pipeline."""
        require_weight_set(self.weights)
        if self.model and (self.accurate or self.weights != DEFAULT):
            raise ValueError(
                "a saved pipeline has its own weights, so it goes with no choice of weights or of the accurate model"
            )


def bundled_configs(accurate: bool, weights: str = DEFAULT) -> dict[str, dict[str, Any]]:
    """The settings of each of the bundled components, by its factory."""
    # The transformer's speaker rankers have learnt from passages, and in a whole novel the small ones do better.
    on_transformer = set(NETWORKS) - {"quote_speakers"} if accurate else set()
    return {
        factory: {"weights": weights} | ({"model": accurate_model(factory)} if factory in on_transformer else {})
        for factory in COMPONENTS
    }


def load(
    *,
    accurate: bool = False,
    weights: str = DEFAULT,
    nouns: bool = True,
    quotes: bool = True,
    people: str | PathLike[str] | None = None,
) -> Language:
    """A pipeline of all five components, as the command line runs it.

    `accurate` uses the transformer, `weights="open"` takes those that a company may use, and `people` is the file of a
    list of people.
    """
    nlp = load_pipeline(Choice(None, nouns, quotes, accurate, weights))
    if people is not None:
        nlp.replace_pipe("name_coref", "name_coref", config={"weights": weights, "known_people": abspath(people)})
    return nlp


def name_corefs(nlp: Language) -> list[NameCoref]:
    """The components that join names. It is a `ValueError` if there is none."""
    if pipes := [pipe for _, pipe in nlp.pipeline if isinstance(pipe, NameCoref)]:
        return pipes
    raise ValueError("a list of people needs a pipeline with name_coref")


def collect_people(nlp: Language, texts: Iterable[str | Doc]) -> Collection:
    """Annotate the texts, and link their persons into one list, which starts from the pipeline's own if it has one."""
    if isinstance(texts, str | Doc):
        raise TypeError("Give an iterable of texts, not one text.")
    known = name_corefs(nlp)[-1].known
    return collect([read_appearances(doc) for doc in nlp.pipe(texts, batch_size=64)], known)


def load_pipeline(choice: Choice, known: KnownPeople | None = None) -> Language:
    """A saved or installed pipeline, or the bundled components. A transformer is loaded now, so as to fail early."""
    choice.require_valid()
    model = choice.model
    nlp = spacy.load(model) if model else spacy.blank("ru")
    for factory, config in () if model else bundled_configs(choice.accurate, choice.weights).items():
        nlp.add_pipe(factory, config=config)
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if set(factories.values()).isdisjoint(COMPONENTS):
        raise ValueError(f"the pipeline {model} has none of the components {', '.join(COMPONENTS)}")
    wanted = {"noun_coref": choice.nouns, "quote_speakers": choice.quotes}
    for name in (name for name, factory in factories.items() if not wanted.get(factory, True)):
        nlp.remove_pipe(name)
    for pipe in (pipe for _, pipe in nlp.pipeline if isinstance(pipe, NetworkComponent) and pipe.is_accurate):
        pipe.texts_of([nlp.make_doc("")])
    if known is not None:
        for joiner in name_corefs(nlp):
            joiner.known = known
    if isinstance(nlp.tokenizer, Tokenizer):
        nlp.tokenizer.max_cache_size = TOKENIZER_CACHE
        nlp.tokenizer.token_match = nlp.tokenizer.token_match or _MANY_MARKS.match
    nlp.max_length = MOST_CHARACTERS
    return nlp


class ReloadingPipeline:
    """A pipeline for endless streams. spaCy keeps every string that it has seen, so it is loaded afresh at times.

    A memory zone would do the same, but it turns off the tokenizer's cache.
    """

    most_new_strings = 200_000

    def __init__(self, choice: Choice, known: KnownPeople | None = None) -> None:
        """`known` takes the place of the pipeline's own list of people."""
        self._choice, self._known = choice, known
        self._load()

    def _load(self) -> None:
        self._nlp = load_pipeline(self._choice, self._known)
        self._first_strings = len(self._nlp.vocab.strings)

    @property
    def known(self) -> KnownPeople:
        """The list of people in use, which may be empty."""
        return next((pipe.known for _, pipe in self._nlp.pipeline if isinstance(pipe, NameCoref)), KnownPeople())

    def __call__(self, text: str) -> Doc:
        return self.many([text])[0]

    def many(self, texts: Sequence[str]) -> list[Doc]:
        """Annotate a batch. If any text is over the limit, it is a `ValueError`."""
        if any(len(text) > MOST_CHARACTERS for text in texts):
            raise ValueError(too_long())
        if len(self._nlp.vocab.strings) > self._first_strings + self.most_new_strings:
            self._load()
        return list(self._nlp.pipe(texts))
