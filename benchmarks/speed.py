"""Words a second beside Natasha and ru_core_news_lg: one thread, CPU time, each system in a new process.

    python benchmarks/speed.py --corpora assets/corpora --teacher ru_core_news_lg

Each system warms up on the first hundred articles and is timed on the next ones, which it sees once. The
systems take turns, a few articles each, so that a slow spell of the machine falls on all alike.
"""

import argparse
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

from texts import add_corpora_option, news

WARM_UP = 100
TURN = 25
COMPONENTS = ("person_mentions", "name_coref", "pronoun_anaphora", "noun_coref")


def ours(count: int) -> Callable[[str], object]:
    import spacy

    nlp = spacy.blank("ru")
    for name in COMPONENTS[:count]:
        nlp.add_pipe(name)
    return lambda text: nlp(text)._.persons


def natasha(_: object) -> Callable[[str], object]:
    from peer import natasha_names

    return natasha_names()


def teacher(name: str) -> Callable[[str], object]:
    import spacy

    return spacy.load(name, config={"components.lemmatizer.mode": "pymorphy3"})


_system: list[Callable[[str], object]] = []


def load(build: Callable, argument: object) -> None:
    _system.append(build(argument))


def seconds_for(texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        _system[0](text)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--teacher", help="the name or folder of ru_core_news_lg; without it that row is left out")
    parser.add_argument("--articles", type=int, default=1000)
    args = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    texts = news(args.corpora)[: WARM_UP + args.articles]
    systems = {"Natasha": (natasha, None), **{f"up to {COMPONENTS[n - 1]}": (ours, n) for n in (2, 3, 4)}}
    systems |= {"ru_core_news_lg": (teacher, args.teacher)} if args.teacher else {}
    seconds = dict.fromkeys(systems, 0.0)
    with ExitStack() as stack:
        pools = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"), load, system))
            for name, system in systems.items()
        }
        for pool in pools.values():
            pool.submit(seconds_for, texts[:WARM_UP]).result()
        for start in range(WARM_UP, len(texts), TURN):
            for name, pool in pools.items():
                seconds[name] += pool.submit(seconds_for, texts[start : start + TURN]).result()
    words = sum(len(re.findall(r"\w+", text)) for text in texts[WARM_UP:])
    for name, own in seconds.items():
        print(f"{name:26}{words / own:8.0f} words/s{seconds['Natasha'] / own:7.2f} x Natasha")


if __name__ == "__main__":
    main()
