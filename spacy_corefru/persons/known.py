"""The user's list of people, which says who is who in every text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product

from ..names.record import Form
from ..russian.dictionary import CACHE_SIZE
from ..russian.diminutives import common_genders
from .appearance import Appearance, in_usual_roles, text_of_place
from .columns import Columns
from .comparison import MISMATCH, RELAXED, contradicts, is_initial, keys, relation, shares_a_name, within
from .entities import Pin
from .gathering import MANY
from .linking import Candidates, bundled_judge
from .rows import Row, sound_of, words_of
from .traces import Trace, are_of_two_generations, block_of, block_of_word, spelt_as

MOST_UNCLEAR = 10


class KnownPeople:
    """A row that the user declares is obeyed. One that `corefru people` wrote is found again by its evidence."""

    def __init__(self, rows: Sequence[Row] = (), columns: Columns | None = None) -> None:
        """`columns` are those of the rows' table, if they come from one."""
        self.rows, self.columns = {str(row.id): row for row in rows}, columns or Columns()
        self.has_evidence = any(row.evidence.spellings or row.evidence.place for row in rows)
        self.by_place = {row.evidence.place: row for row in reversed(rows) if row.evidence.place}
        self._fitting = lru_cache(CACHE_SIZE // 4)(self._find_fitting)
        self.seen_before = lru_cache(CACHE_SIZE // 16)(self._find_seen_before)

    def __reduce__(self) -> tuple:
        return KnownPeople, (list(self.rows.values()), self.columns)

    def own_cells(self, row: Row) -> dict[str, str]:
        """Those of a row that are under the user's own headers."""
        return {header: "".join(row.cells[i : i + 1]).strip() for header, i in self.columns.own.items()}

    @cached_property
    def _index(self) -> dict[str, list[Row]]:
        """The declared rows by the block of each word of their names, and by the key of each whole name."""
        index = defaultdict(list)
        for row in (row for row in self.rows.values() if row.is_declared):
            names = [words_of(name) for name in row.names]
            for key in {*(block_of_word(word) for words in names for word in words), *map(_whole_key, names)}:
                index[key].append(row)
        return index

    @cached_property
    def _by_text(self) -> dict[str, list[Row]]:
        index = defaultdict(list)
        for place, row in self.by_place.items():
            index[text_of_place(place)].append(row)
        return index

    @cached_property
    def _by_block(self) -> dict[str, list[Row]]:
        """The rows that have evidence, by the block of each word that may be the head of a name."""
        index = defaultdict(list)
        for row in (row for row in self.rows.values() if row.evidence.spellings and not row.is_ignored):
            names = [row.names[0], *row.evidence.spellings] if row.is_declared else row.names[:1]
            words = [word for name in names for word in words_of(name)]
            # Thousands of rows have the first name «Сергей», and none with a surname is filed by it.
            heads = [word for word in words if not (row.parts[2] and word != words[-1] and common_genders(word))]
            for key in set(map(block_of_word, heads)):
                index[key].append(row)
        return index

    def _find_fitting(self, form: Form) -> list[Row]:
        """The declared rows that may have this name. Most are ruled out before they are parsed."""
        wholes = [" ".join(form[:3]), " ".join((*form[:3], form.suffix)), form.nickname]
        rows = [row for whole in wholes for row in self._index.get(_whole_key(words_of(whole)), ())]
        if form.first and form.last and not is_initial(form.last):
            bearers = (row for word in words_of(form.last) for row in self._index.get(block_of_word(word), ()))
            rows += [row for row in bearers if _may_have_first_name(row, form.first)]
        return list(dict.fromkeys(rows))

    def _find_seen_before(self, block: str) -> tuple[Candidates, dict[Trace, Row]]:
        """The traces of the rows of a block that have evidence."""
        rows = sorted(self._by_block.get(block, ()), key=lambda row: (-row.evidence.documents, str(row.id)))
        seen = ((form, row) for row in rows for form in _forms_seen(row) if block_of(form) == block)
        traces = {
            Trace(form, row.evidence.titles, row.evidence.neighbours, row.evidence.documents or 1): row
            for form, row in seen
        }
        return Candidates(traces), traces

    def rows_fitting(self, forms: set[Form]) -> list[Row]:
        """The declared rows that one person of these names may be."""
        if not self.rows:
            return []
        rows = dict.fromkeys(row for form in sorted(forms) for row in self._fitting(in_usual_roles(form)))
        return [row for row in rows if _is_known_as(forms, row)]

    def cells_if_unclear(self, forms: set[Form]) -> dict[str, str] | None:
        """The own cells of all the rows that a person fits, if there are several. It is a hit, though on no one id."""
        rows = [row for row in self.rows_fitting(forms) if not row.is_ignored]
        if len(rows) < 2:
            return None
        cells = list(map(self.own_cells, rows[:MOST_UNCLEAR]))
        return {header: " | ".join(dict.fromkeys(filter(None, (own[header] for own in cells)))) for header in cells[0]}

    def _declared_as(self, forms: set[Form]) -> Row | None:
        return rows[0] if len(rows := self.rows_fitting(forms)) == 1 else None

    def pins(self, forms: Sequence[Form], normals: Sequence[str], text: str) -> dict[Form, Pin]:
        """The row of each name of a text that has one by itself. `text` is the digest of that."""
        counts, written = Counter(forms), self._by_text.get(text, [])
        rows = {form: row for form in counts if (row := self._declared_as({form}))}
        if not rows and not any(row.is_declared for row in written):
            return {}
        of_cast = _as_in_the_cast(written, dict.fromkeys(rows.values()), dict(zip(forms, normals, strict=True)))
        settled = {*written, *of_cast.values(), *(row for row, names in Counter(rows.values()).items() if names > 1)}
        settled |= {row for form, row in rows.items() if counts[form] >= MANY}
        return {
            form: Pin(row.id, row.is_ignored, row in settled, row.forms[0] if row in settled else None)
            for form, row in (rows | of_cast).items()
        }

    def identify(self, clusters: Sequence[set[Form]], pins: Mapping[Form, Pin], text: str) -> list[Row | None]:
        """The row of each cluster that is one listed person and no other. Several can have one row."""
        pinned = [{pins[form].id for form in forms if form in pins and pins[form].is_settled} for forms in clusters]
        rows = list(map(self._declared_as, clusters))
        claims: dict[Row | None, list[Form]] = defaultdict(list)
        for row, forms in zip(rows, clusters, strict=True):
            claims[row] += forms
        # «Сергей Петрович Иванов» and «Сергей Олегович Иванов» both fit «Сергей Иванов», so neither has his id.
        disputed = {row for row, forms in claims.items() if row and _disputed(forms, row)}
        disputed -= set(self._by_text.get(text, ()))
        rows = [self.rows[str(min(ids))] if len(ids) == 1 else row for ids, row in zip(pinned, rows, strict=True)]
        return [None if row in disputed else row for row in rows]

    def recognise(self, appearance: Appearance) -> Row | None:
        """The row whose evidence makes it likely to be this person's."""
        candidates, rows = self.seen_before(block_of(appearance.form))
        trace = candidates.choose(Trace.of(appearance, 0), bundled_judge()) if rows else None
        return rows[trace] if trace else None

    def namesake_for(self, row: Row, appearance: Appearance) -> Row | None:
        """Another row of the declared one's name, if the evidence points to it.

        Correcting the minister Сергей Иванов must not give him the texts about the hockey player.
        """
        if not row.evidence.spellings:
            return None
        other = self.by_place.get(appearance.place) or self.recognise(appearance)
        if other is None or other.is_declared:
            return None
        mine, theirs = row.forms[0], other.forms[0]
        return other if mine.first and mine.last and (mine.first, mine.last) == (theirs.first, theirs.last) else None


def _as_in_the_cast(written: Sequence[Row], named: Iterable[Row], normals: Mapping[Form, str]) -> dict[Form, Row]:
    """The rows of names, in the text from which some rows were `written`. Others are `named` in it by the user.

    A spelling stays with the row that has it, unless the user lists it elsewhere, so a correction changes nothing else.
    """
    spelt: dict[str, set[Row]] = defaultdict(set)
    listed: dict[str, set[Row]] = defaultdict(set)
    for row in written:
        for name in row.evidence.spellings:
            spelt[_whole_key(words_of(name))].add(row)
    for row in (*written, *named) if written else ():
        for name in (row.headword, *row.names) if row.is_declared else ():
            listed[_whole_key(words_of(name))].add(row)
    keys = {form: _whole_key(words_of(normal)) for form, normal in normals.items()}
    return {form: next(iter(rows)) for form, key in keys.items() if len(rows := listed[key] or spelt[key]) == 1}


def _whole_key(words: Iterable[str]) -> str:
    """The same for a name in any order, and for «Глеб Семёныч» and «Глеб Семёнович»."""
    return " ".join(["=", *sorted(map(_spoken, words))])


@lru_cache(maxsize=CACHE_SIZE)
def _spoken(word: str) -> str:
    return re.sub("[oe]v(?=ich$|na$)|v(?=na$)", "", sound_of(word))


def _may_have_first_name(row: Row, first: str) -> bool:
    first = first if is_initial(first) else first.replace("-", " ").split()[0]
    words = (f"{word}." if len(word) <= 2 else word for name in row.names for word in words_of(name))
    return any(word[0] == first[0] or relation(word, first, "first") not in (RELAXED, MISMATCH) for word in words)


def _forms_seen(row: Row) -> list[Form]:
    """Its name; and its longest spelling, if the user has corrected the name."""
    forms = [row.forms[0]]
    if row.is_declared and contradicts(spelt := Row("", max(row.evidence.spellings, key=len)).forms[0], forms[0]):
        forms.append(spelt)
    return list(map(in_usual_roles, forms))


def _is_known_as(forms: set[Form], row: Row) -> bool:
    """A name has the first name and surname of a listed one, or all that it has; a bare surname is too little."""
    names = list(map(in_usual_roles, row.forms))
    for listed in names:
        # An alias that shortens a listed name («Путин») still answers for that name's other parts.
        fuller = [
            own for own in names if within(listed, own) and shares_a_name(listed, own) and not contradicts(listed, own)
        ]
        found = [spelt_as(in_usual_roles(form), listed) for form in forms]
        if any(contradicts(form, own) for form in found for own in fuller):
            continue
        if any(form.suffix and are_of_two_generations(form, own) for form in found for own in fuller if own.last):
            continue
        for form in found:
            exact = within(listed, form) and (within(form, listed) or len(fuller) > 1)
            if shares_a_name(form, listed) and (exact or _have_full_names(form, listed)):
                return True
    return False


def _have_full_names(one: Form, other: Form) -> bool:
    """«Е. Дёмин» is enough, while «Егор Д.» may be anyone, and so may the «Анна Петрова» of «Анна Петрова-Водкина»."""
    surnames = one.last, other.last
    is_half = "-" in "".join(surnames) and len({len(keys(surname, "last")) for surname in surnames}) > 1
    return bool(one.first and other.first and all(surnames)) and not any(map(is_initial, surnames)) and not is_half


def _disputed(forms: list[Form], row: Row) -> bool:
    """Whether two names contradict in a way that the list does not, as a pen name and a real one do."""
    for listed in row.forms:
        fitting = [form for form in forms if not contradicts(form, listed) and shares_a_name(form, listed)]
        if any(contradicts(one, other) for one, other in product(fitting, repeat=2)):
            return True
    return len({form.gender for form in forms} - {""}) > 1
