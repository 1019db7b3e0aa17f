"""Words a second beside Natasha and ru_core_news_lg: one thread, CPU time, each system in a new process.

    python benchmarks/speed.py --corpora assets/corpora --teacher ru_core_news_lg

Each system warms up on the first hundred articles and is timed on the next ones, which it sees once. The
systems take turns, fifty articles each, so that a slow spell of the machine falls on all alike.
"""

import argparse
import os
import re
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path

from texts import add_corpora_option, news

WARM_UP = 100
TURN = 50
COMPONENTS = ("person_mentions", "name_coref", "pronoun_anaphora", "noun_coref", "quote_speakers")


System = Callable[[list[str]], object]


def ours(count: int, piped: bool, weights: str) -> System:
    import spacy

    nlp = spacy.blank("ru")
    for name in COMPONENTS[:count]:
        nlp.add_pipe(name, config={"weights": weights})
    return lambda texts: [doc._.persons for doc in (nlp.pipe(texts) if piped else map(nlp, texts))]


def accurate(weights: str) -> System:
    from spacy_corefru import load

    nlp = load(accurate=True, weights=weights)
    return lambda texts: [doc._.persons for doc in nlp.pipe(texts)]


def natasha() -> System:
    from peer import natasha_names

    run = natasha_names()
    return lambda texts: list(map(run, texts))


def teacher(name: str) -> System:
    import spacy

    nlp = spacy.load(name, config={"components.lemmatizer.mode": "pymorphy3"})
    return lambda texts: list(nlp.pipe(texts))


_system: list[System] = []


def load(build: Callable, *arguments: object) -> None:
    _system.append(build(*arguments))


def seconds_for(texts: list[str]) -> float:
    start = time.process_time()
    _system[0](texts)
    return time.process_time() - start


def words_a_second(systems: dict[str, tuple], corpora: Path, articles: int) -> dict[str, float]:
    """A system is given as the function that builds it, and that function's arguments."""
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    texts, seconds = news(corpora)[: WARM_UP + articles], dict.fromkeys(systems, 0.0)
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
    return {name: words / own for name, own in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("--teacher", help="the name or folder of ru_core_news_lg; without it that row is left out")
    parser.add_argument("--articles", type=int, default=1000)
    parser.add_argument("--weights", default="default")
    parser.add_argument("--accurate", action="store_true", help="time the transformer in place of the small networks")
    args = parser.parse_args()
    systems: dict[str, tuple] = {"Natasha": (natasha,)}
    for call, piped in (("nlp.pipe", True), ("nlp(text)", False)) if not args.accurate else ():
        systems |= {f"{call}, up to {COMPONENTS[n - 1]}": (ours, n, piped, args.weights) for n in (2, 3, 4, 5)}
    systems |= {"nlp.pipe, accurate": (accurate, args.weights)} if args.accurate else {}
    systems |= {"ru_core_news_lg": (teacher, args.teacher)} if args.teacher else {}
    speeds = words_a_second(systems, args.corpora, args.articles)
    for name, own in speeds.items():
        print(f"{name:36}{own:8.0f} words/s{own / speeds['Natasha']:7.2f} x Natasha")


if __name__ == "__main__":
    main()
