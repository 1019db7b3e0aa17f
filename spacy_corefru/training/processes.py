"""Sharing a step's work between processes and threads."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import TypeVar

LANES = 2
"""The parts of a training step. Each has a thread, which is faster on a CPU than threads within each product."""

Task = TypeVar("Task")


def in_processes(do: Callable[[Task], str], tasks: Iterable[Task], jobs: int) -> None:
    """Do each task, and print the line that it gives. Each of several jobs has one thread."""
    if jobs == 1:
        for task in tasks:
            print(do(task), flush=True)
        return
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for line in pool.map(do, tasks):
            print(line, flush=True)
