"""Linking the people of one block across documents. The result does not depend on the order of those."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from ..models.feature_weights import bundled_weights
from .appearance import Appearance
from .clustering import judge_by
from .comparison import is_initial
from .merging import SURE, Judge, Option
from .traces import Trace, first_keys, link_features

LINKER = "people_linker"
"""The name of the weight file, and their key in it."""
LOOKS = 2
MOST_CANDIDATES = 8
"""For each thing that a person may share with others, so many of those are tried."""

_Key = tuple[str, ...]


def bundled_judge() -> Judge:
    """The one that goes by the weights that ship."""
    return judge_by(bundled_weights(LINKER))


class Candidates:
    """The people of a block, filed by what a newcomer may share with them."""

    def __init__(self, traces: Iterable[Trace] = ()) -> None:
        self._filed: dict[_Key, dict[Trace, None]] = defaultdict(dict)
        for trace in traces:
            self.file(trace, trace)

    def file(self, trace: Trace, news: Trace) -> None:
        """Find the trace by what `news` has, which is the trace itself or has just been added to it."""
        for key in () if _is_private(news) else _filed_under(news):
            self._filed[key][trace] = None

    def choose(self, trace: Trace, judge: Judge) -> Trace | None:
        """The one that it is, if that is likely enough."""
        if _is_private(trace):
            return None
        found = (islice(self._filed.get(key, ()), MOST_CANDIDATES) for key in _sought_under(trace))
        tried = islice(dict.fromkeys(chain.from_iterable(found)), MOST_CANDIDATES**2)
        targets = [other for other in tried if not other.excludes(trace)]
        if not targets:
            return None
        options = [Option(other.members, link_features(trace, other)) for other in targets]
        *chances, _ = judge(trace.members, [*options, Option((), {})])
        return targets[chances.index(max(chances))] if max(chances) >= SURE else None


def _is_private(trace: Trace) -> bool:
    """«ФИО1», «К. Л. М.» and «Егор Д.» hide a name, and hide another person's in the next paper."""
    form = trace.form
    return form.last[-1:].isdigit() or is_initial(form.last) or (is_initial(form.first) and not form.last)


def _by_first_name(trace: Trace) -> Iterator[_Key]:
    for first in sorted(first_keys(trace.form)):
        yield from [("first name", first), ("first name", first, trace.form.patronymic)]
        yield from (("first name", first, clue) for clue in trace.clues)


def _filed_under(trace: Trace) -> Iterator[_Key]:
    yield from _by_first_name(trace)
    if trace.form.first:
        yield from [("initial", trace.form.first[0]), ("initial", "")]
    yield from (("anyone", clue) for clue in trace.clues)
    if not first_keys(trace.form):
        yield from (("no first name", clue) for clue in trace.clues)


def _sought_under(trace: Trace) -> Iterator[_Key]:
    if first_keys(trace.form):
        yield from _by_first_name(trace)
        # A row that yesterday's texts gave no first name may be found by one today.
        yield from (("no first name", clue) for clue in trace.clues)
    else:
        yield "initial", trace.form.first[:1]
        yield from (("anyone", clue) for clue in trace.clues)


def link(appearances: Sequence[Appearance], judge: Judge, rows: Sequence[object] = ()) -> list[Trace]:
    """The people of a block's appearances, from the fullest name down.

    `rows` has, for each appearance, the row of a list that it is known to be, or `None`. Two rows are two people.
    """
    by_place: dict[str, Trace] = {}
    row_of: dict[Trace, object] = {}
    for i in sorted(range(len(appearances)), key=lambda i: (appearances[i].place, repr(appearances[i]))):
        trace = Trace.of(appearances[i], i)
        if (copy := by_place.setdefault(appearances[i].place, trace)) is not trace:
            copy.members.append(i)
        elif rows and rows[i]:
            row_of[trace] = rows[i]
    people = list(by_place.values())
    # At first a person may be split by two texts that share nothing, and only later ones show that they are one.
    for _ in range(LOOKS):
        people = _joined(sorted(people, key=_fullest_first), row_of, judge)
    return people


def _joined(traces: list[Trace], row_of: dict[Trace, object], judge: Judge) -> list[Trace]:
    people, candidates = [], Candidates()
    for trace in traces:
        person, row = candidates.choose(trace, judge), row_of.get(trace)
        if person is None or (row and row_of.setdefault(person, row) is not row):
            people.append(person := trace)
        else:
            person.add(trace)
        candidates.file(person, trace)
    return people


def _fullest_first(trace: Trace) -> list[int]:
    form = trace.form
    has_words = [bool(part) and not is_initial(part) for part in (form.last, form.first)]
    return [-own for own in (*has_words, trace.documents, bool(trace.nouns), bool(form.first))]
