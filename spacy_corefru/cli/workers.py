"""Running the pipeline over a stream of records, in input order and bounded memory."""

import signal
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass

import spacy
from spacy.language import Language

from ..limits import MOST_CHARACTERS
from ..models.weights import WeightsError
from .formats import Format
from .records import Problem, Record

COMPONENTS = ("person_mentions", "name_coref", "pronoun_anaphora")
BATCH_CHARACTERS = 50_000
BATCH_RECORDS = 200
MOST_STRINGS = 300_000
"""spaCy keeps every string that it has seen, so past this many the pipeline is loaded afresh."""

Batch = list[tuple[int, Record | Problem]]


def load_pipeline(model: str | None) -> Language:
    nlp = spacy.load(model) if model else spacy.blank("ru")
    factories = {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
    if model and factories.isdisjoint(COMPONENTS):
        raise ValueError(f"the pipeline {model} has none of the components {', '.join(COMPONENTS)}")
    for factory in () if model else COMPONENTS:
        nlp.add_pipe(factory)
    nlp.max_length = MOST_CHARACTERS
    return nlp


@dataclass
class Worker:
    model: str | None
    format: Format

    def __post_init__(self) -> None:
        self._load()

    def _load(self) -> None:
        self.nlp = load_pipeline(self.model)
        self.most_strings = len(self.nlp.vocab.strings) + MOST_STRINGS

    def __call__(self, batch: Batch) -> list[str | Problem]:
        if len(self.nlp.vocab.strings) > self.most_strings:
            self._load()
        return [item if isinstance(item, Problem) else self._one(item, number) for number, item in batch]

    def _one(self, record: Record, number: int) -> str | Problem:
        try:
            return self.format.document(self.nlp(record.text), record.id, number)
        except WeightsError:
            raise
        except Exception as error:  # One record must not end the run.
            return Problem(record.place, str(error) or type(error).__name__)


_worker: list[Worker] = []


def _start_worker(model: str | None, format: Format) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker.append(Worker(model, format))


def _work(batch: Batch) -> list[str | Problem]:
    return _worker[0](batch)


def _batches(items: Iterable[Record | Problem]) -> Iterator[Batch]:
    batch: Batch = []
    size = 0
    for number, item in enumerate(items, 1):
        batch.append((number, item))
        size += len(item.text) if isinstance(item, Record) else 0
        if size >= BATCH_CHARACTERS or len(batch) == BATCH_RECORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def process(items: Iterable[Record | Problem], worker: Worker, jobs: int) -> Iterator[str | Problem]:
    if jobs == 1:
        for numbered in enumerate(items, 1):
            yield from worker([numbered])
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(worker.model, worker.format))
    waiting: deque[Future] = deque()
    try:
        for batch in _batches(items):
            waiting.append(pool.submit(_work, batch))
            if len(waiting) > 3 * jobs:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
