"""One list of people for many documents. Each block of names is worked out by itself, so Spark can share them out."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ..names.record import Form, Identity
from .appearance import Appearance
from .comparison import contradicts, within
from .gathering import fullest_identity
from .known import KnownPeople
from .linking import Candidates, bundled_judge, link
from .merging import Judge
from .rows import NO_EVIDENCE, Id, Row, free_id
from .traces import Trace, block_of, head_of

MOST_SPELLINGS, MOST_TITLES, MOST_NAMED_WITH = 20, 10, 12
"""A row has only the most frequent, so that it stays readable."""


@dataclass(frozen=True)
class CollectedPerson:
    """A person of a collection. Counts are of its documents, while the tuples also have what the list had."""

    id: Id
    name: str
    first: str | None
    patronymic: str | None
    last: str | None
    gender: str | None
    spellings: tuple[str, ...]
    titles: tuple[str, ...]
    named_with: tuple[str, ...]
    documents: int
    mentions: int
    quotes: int
    listed: dict[str, str] | None
    """The user's own cells of the person's row, if the list has one."""
    place: str = field(repr=False)
    """That of one appearance, by which a later run knows the person again."""


@dataclass(frozen=True)
class Collection:
    """Who is in some documents."""

    people: list[CollectedPerson]
    """Those of the list in its order, even if no document names them; then the others, the most named first."""
    ids: list[list[Id]]
    """For each document, the id of each of its persons."""
    known: KnownPeople = field(repr=False)


def collect(documents: Sequence[Sequence[Appearance]], known: KnownPeople, judge: Judge | None = None) -> Collection:
    """Link the persons of the documents. `judge` takes the place of the bundled weights."""
    appearances = [own for document in documents for own in document]
    blocks: dict[str, list[int]] = defaultdict(list)
    for i, own in enumerate(appearances):
        blocks[block_of(own.form)].append(i)
    id_of: dict[int, Id] = {}
    for members in blocks.values():
        id_of.update(zip(members, ids_in_block([appearances[i] for i in members], known, judge), strict=True))
    groups: dict[Id, list[Appearance]] = {row.id: [] for row in known.rows.values()}
    for i, own in enumerate(appearances):
        groups.setdefault(id_of[i], []).append(own)
    people = [summarise(id, group, known) for id, group in groups.items()]
    people[len(known.rows) :] = sorted(people[len(known.rows) :], key=lambda own: (-own.mentions, own.id))
    numbers = iter(range(len(appearances)))
    return Collection(people, [[id_of[next(numbers)] for _ in document] for document in documents], known)


def ids_in_block(appearances: Sequence[Appearance], known: KnownPeople, judge: Judge | None = None) -> list[Id]:
    """The id of each appearance of one block.

    They are linked to one another first, just as with no list, so the list of an earlier run on them changes nothing.
    """
    judge = judge or bundled_judge()
    ids = {i: own.listed for i, own in enumerate(appearances) if own.listed is not None}
    free = [i for i in range(len(appearances)) if i not in ids]
    written = [known.by_place.get(appearances[i].place) for i in free]
    written = [None if row and row.is_declared else row for row in written]
    people = link([appearances[i] for i in free], judge, written)
    rows = {person: row for person in people for member in person.members if (row := written[member])}
    claims = _Claims(known, block_of(appearances[0].form), appearances, rows)
    counts: dict[str, int] = {}
    for person in sorted(people, key=lambda own: -own.documents):
        row, form = rows.get(person) or claims.row_of(person, judge), person.form
        words = dict.fromkeys((head_of(form), form.first, form.patronymic * (not form.last), form.suffix))
        id = row.id if row else free_id(list(words), known.rows, counts)
        ids.update((free[member], id) for member in person.members)
    return [ids[i] for i in range(len(appearances))]


class _Claims:
    """Which of the list's rows the people of a block are. Two who exclude each other never have one row."""

    def __init__(
        self, known: KnownPeople, block: str, appearances: Sequence[Appearance], rows: dict[Trace, Row]
    ) -> None:
        self._claimants: dict[Row, Trace] = {}
        declared = (own for own in appearances if own.listed is not None)
        for own in sorted(declared, key=lambda own: own.place):
            self._claim(known.rows[str(own.listed)], Trace.of(own, 0))
        self._rows = {trace: row for row, trace in self._claimants.items()}
        for trace, row in rows.items():
            self._claim(row, trace)
        shown_today = set(self._rows.values())
        self._rows |= {trace: row for trace, row in known.seen_before(block)[1].items() if row not in shown_today}
        self._candidates = Candidates(self._rows)

    def _claim(self, row: Row, person: Trace) -> None:
        self._claimants.setdefault(row, Trace(person.form, (), (), documents=0)).add(person)

    def row_of(self, person: Trace, judge: Judge) -> Row | None:
        """The one that the evidence points to."""
        trace = self._candidates.choose(person, judge)
        row = self._rows[trace] if trace else None
        if row is None or (row in self._claimants and self._claimants[row].excludes(person)):
            return None
        self._claim(row, person)
        return row


def summarise(id: Id, appearances: Iterable[Appearance], known: KnownPeople) -> CollectedPerson:
    """The person who has this id and these appearances, in whatever order."""
    group, row = sorted(appearances, key=lambda own: (-own.mentions, own.place)), known.rows.get(str(id))
    old = row.evidence if row else NO_EVIDENCE
    spellings = Counter[str]()
    for own in group:
        spellings.update(dict(own.spellings))
    identity = _identity(group, row)
    return CollectedPerson(
        *(id, identity.name, identity.first, identity.patronymic, identity.last, identity.gender),
        spellings=_most_frequent(spellings, old.spellings, MOST_SPELLINGS),
        titles=_most_frequent(Counter(title for own in group for title in own.titles), old.titles, MOST_TITLES),
        named_with=_most_frequent(Counter(n for own in group for n in own.neighbours), old.neighbours, MOST_NAMED_WITH),
        documents=_documents(group),
        mentions=spellings.total(),
        quotes=sum(own.quotes for own in group),
        listed=known.own_cells(row) if row else known.cells_if_unclear({Form.of(identity)}),
        place=old.place or (group[0].place if group else ""),
    )


def _documents(group: Sequence[Appearance]) -> int:
    """Each copy of a text counts, and two appearances in one copy count once."""
    copies: dict[str, int] = {}
    for (text, _), count in Counter((own.text, own.place) for own in group).items():
        copies[text] = max(count, copies.get(text, 0))
    return sum(copies.values())


def _identity(group: Sequence[Appearance], row: Row | None) -> Identity:
    """A row keeps its name, unless the user has not touched that and the texts have a fuller one."""
    if row is None:
        return fullest_identity([own.identity for own in group])
    first, patronymic, last = (part or None for part in row.parts)
    written = Identity(row.headword, first, patronymic, last, None, None, row.gender, (), ())
    if not group:
        return written
    found = fullest_identity([own.identity for own in group])
    if row.is_declared:
        return row.corrected(found)
    old, new = row.forms[0], Form.of(found)
    return found if within(old, new) and not within(new, old) and not contradicts(old, new) else written


def _most_frequent(counts: Counter[str], old: Sequence[str], most: int) -> tuple[str, ...]:
    """What the row had stays, and new ones are added while there is room."""
    return tuple(dict.fromkeys((*old, *(key for key, _ in counts.most_common(most)))))[: max(most, len(old))]
