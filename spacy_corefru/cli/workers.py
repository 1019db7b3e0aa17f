"""Running the pipeline over a stream of records, in input order and bounded memory."""

import signal
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from multiprocessing import Pipe, Process, parent_process
from multiprocessing.connection import Connection, wait
from typing import Any

from spacy.tokens import Doc

from ..components.pipeline import Choice, ReloadingPipeline
from ..document.persons import read_persons
from ..formats.readers.records import Problem, Record
from ..formats.writers import WRITERS, Entry, OutputSettings, Writer
from ..limits import batches
from ..models.weights import WeightsError
from ..persons.known import KnownPeople

BATCH_CHARACTERS = 100_000
BATCH_RECORDS = 200

_Batch = list[tuple[int, Record | Problem]]


@dataclass(frozen=True)
class Job:
    """What is to be done with each record, as plain data that can go to another process."""

    command: str
    settings: OutputSettings
    pipeline: Choice
    people: KnownPeople | None = None

    @property
    def writer(self) -> Writer:
        """That of the command's format."""
        return WRITERS[self.command][self.settings.format]


class Worker:
    """It turns each record of a batch into the writer's piece, a `Problem`, or `None` if it is to be left out."""

    def __init__(self, job: Job) -> None:
        self.job, self.nlp = job, ReloadingPipeline(job.pipeline, job.people)

    def __call__(self, batch: _Batch) -> list[Any]:
        try:
            docs = iter(self.nlp.many([item.text for _, item in batch if isinstance(item, Record)]))
            return [
                item if isinstance(item, Problem) else self._piece(next(docs), item, number) for number, item in batch
            ]
        except WeightsError:
            raise
        except Exception as error:  # One record must not end the run, nor take its batch with it.
            if len(batch) > 1:
                return [result for numbered in batch for result in self([numbered])]
            return [Problem(batch[0][1].place, str(error) or type(error).__name__)]

    def _piece(self, doc: Doc, record: Record, number: int) -> Any:
        # Linking may find a listed person in a document that, by itself, shows none.
        needs_a_hit = self.job.settings.only_listed and self.job.command != "people"
        if needs_a_hit and all(person.listed is None for person in read_persons(doc)):
            return None
        return self.job.writer.piece(Entry(doc, record.id, number, record.id == record.place), self.job.settings)


def _serve(link: Connection, job: Job) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    worker, parent = Worker(job), parent_process()
    while parent and parent.sentinel not in wait([link, parent.sentinel]):
        try:
            link.send(worker(link.recv()))
        except WeightsError as error:
            link.send(error)


def _size(numbered: tuple[int, Record | Problem]) -> int:
    return len(numbered[1].text) if isinstance(numbered[1], Record) else 0


def process(items: Iterable[Record | Problem], worker: Worker, jobs: int) -> Generator[Any, None, None]:
    """What the worker gives for each item, in order, from `jobs` processes like it."""
    work = batches(enumerate(items, 1), _size, BATCH_RECORDS, BATCH_CHARACTERS)
    if jobs == 1:
        for batch in work:
            yield from worker(batch)
        return
    # Not a process pool, which can hang for good once its workers are killed, as they are on Ctrl-C.
    children: dict[Any, Process] = {}
    try:
        for _ in range(jobs):
            ours, theirs = Pipe()
            with theirs:
                child = Process(target=_serve, args=(theirs, worker.job))
                child.start()
                children[ours] = child
        yield from _share_out(work, list(children))
    except (EOFError, ConnectionError) as error:
        raise OSError("a worker process died, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        for child in children.values():
            child.kill()
            child.join()


def _share_out(work: Iterable[_Batch], idle: list[Any]) -> Iterator[Any]:
    """A worker has one batch at a time. Results that are ready early wait for their turn."""
    numbered, most_early, turn = enumerate(work), 3 * len(idle), 0
    busy: dict[Any, int] = {}
    early: dict[int, Any] = {}
    while True:
        for number, batch in islice(numbered, len(idle) if len(early) < most_early else 0):
            idle[-1].send(batch)
            busy[idle.pop()] = number
        if not busy:
            return
        ready: list[Any] = wait(busy)
        for link in ready:
            early[busy.pop(link)] = link.recv()
            idle.append(link)
        while turn in early:
            if isinstance(early[turn], WeightsError):
                raise early[turn]
            yield from early.pop(turn)
            turn += 1
