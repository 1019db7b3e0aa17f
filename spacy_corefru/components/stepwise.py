"""Annotating Docs in steps, a group of Docs abreast.

The processor's caches hold the code and weights of one step, but not of a whole pipeline, so this is faster than
one Doc after another. No array mixes two Docs, so a result cannot depend on the group.
"""

import gc
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from spacy.tokens import Doc

from ..document.words import Words

Result = TypeVar("Result")
Steps = Generator[None, None, Result]
"""Work that yields where the other Docs of its group may catch up."""

GROUP_DOCS = 64
GROUP_TOKENS = 16_000


class Stepwise:
    """A component supplies `steps`, and gets `__call__` and `pipe`."""

    name: str
    get_error_handler: Callable

    def steps(self, doc: Doc, words: Words) -> Steps[None]:
        raise NotImplementedError

    def _all_steps(self, doc: Doc) -> Steps[None]:
        words = Words.of(doc)
        yield
        yield from self.steps(doc, words)

    def __call__(self, doc: Doc) -> Doc:
        with _collector_paused():
            for _ in self._all_steps(doc):
                pass
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for docs in _groups(stream, min(batch_size, GROUP_DOCS)):
            Words.keep_only(docs)
            with _collector_paused():
                errors = _run_abreast(list(map(self._all_steps, docs)))
            for i, doc in enumerate(docs):
                if i in errors:
                    self.get_error_handler()(self.name, self, [doc], errors[i])
                else:
                    yield doc


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The steps make many small objects and no cycles, and the collector would search the word caches for nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _run_abreast(jobs: list[Steps[None]]) -> dict[int, Exception]:
    """Gives the error of each job that failed."""
    running, errors = dict(enumerate(jobs)), {}
    while running:
        for i, job in list(running.items()):
            try:
                next(job)
            except StopIteration:
                del running[i]
            except Exception as error:
                del running[i]
                errors[i] = error
    return errors


def _groups(docs: Iterable[Doc], most: int) -> Iterator[list[Doc]]:
    group: list[Doc] = []
    tokens = 0
    for doc in docs:
        group.append(doc)
        tokens += len(doc)
        if len(group) >= most or tokens >= GROUP_TOKENS:
            yield group
            group, tokens = [], 0
    if group:
        yield group
