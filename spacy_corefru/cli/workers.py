"""Running the pipeline over a stream of records, in input order and bounded memory."""

import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from multiprocessing import active_children

from ..components.pipeline import Renewed
from ..models.weights import WeightsError
from .formats import Format
from .records import Problem, Record

BATCH_CHARACTERS = 50_000
BATCH_RECORDS = 200

Batch = list[tuple[int, Record | Problem]]


@dataclass
class Worker:
    model: str | None
    nouns: bool
    format: Format

    def __post_init__(self) -> None:
        self.nlp = Renewed(self.model, self.nouns)

    def __call__(self, batch: Batch) -> list[str | Problem]:
        try:
            docs = iter(self.nlp.many([item.text for _, item in batch if isinstance(item, Record)]))
            return [
                item if isinstance(item, Problem) else self.format.document(next(docs), item.id, number)
                for number, item in batch
            ]
        except WeightsError:
            raise
        except Exception as error:  # One record must not end the run, nor take its batch with it.
            if len(batch) > 1:
                return [result for numbered in batch for result in self([numbered])]
            return [Problem(batch[0][1].place, str(error) or type(error).__name__)]


_worker: list[Worker] = []


def _start_worker(model: str | None, nouns: bool, format: Format) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _worker.append(Worker(model, nouns, format))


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


def process(items: Iterable[Record | Problem], worker: Worker, jobs: int) -> Generator[str | Problem, None, None]:
    if jobs == 1:
        for batch in _batches(items):
            yield from worker(batch)
        return
    pool = ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(worker.model, worker.nouns, worker.format))
    waiting: deque[Future] = deque()
    try:
        for batch in _batches(items):
            waiting.append(pool.submit(_work, batch))
            if len(waiting) > 3 * jobs:
                yield from waiting[0].result()
                waiting.popleft()
        while waiting:
            yield from waiting[0].result()
            waiting.popleft()
    except BrokenProcessPool as error:
        raise OSError("a worker process died, perhaps for lack of memory; try fewer --jobs") from error
    finally:
        # After Ctrl-C or a closed pipe no one waits for the batches in hand.
        for child in active_children() if waiting else ():
            child.kill()
        pool.shutdown()
