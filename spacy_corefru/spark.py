"""Annotating a Spark DataFrame, and linking its people. Needs the `spark` extra."""

import json
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO
from os import PathLike, fspath
from pathlib import Path
from typing import Any, NamedTuple

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql.types import StringType
from spacy.tokens import Doc

from .components.pipeline import Choice, ReloadingPipeline
from .document.appearances import read_appearances
from .document.persons import read_persons
from .formats.readers.people import parse_people
from .formats.writers.json_lines import to_record
from .formats.writers.people import COUNTS, person_cells, require_free_counts
from .models.defaults import DEFAULT
from .models.weights import WeightsError
from .names.record import Identity
from .persons.appearance import Appearance
from .persons.collection import ids_in_block, summarise
from .persons.known import KnownPeople
from .persons.traces import block_of

_STRETCH = "start: int, end: int, text: string"
_NAME = ", ".join(
    f"{key}: string" for key in ("id", "name", "first", "patronymic", "last", "nickname", "suffix", "gender")
)
SCHEMA = f"""struct<
    format_version: int,
    persons: array<struct<
        {_NAME}, addresses: array<string>, descriptors: array<string>,
        mentions: array<struct<{_STRETCH}, normal: string, case: string>>,
        pronouns: array<struct<{_STRETCH}>>,
        descriptions: array<struct<{_STRETCH}>>,
        quotes: int,
        listed: map<string, string>
    >>,
    pronouns: array<struct<
        {_STRETCH}, antecedents: array<struct<{_STRETCH}, person: string>>, score: double, case: string, person: string
    >>,
    chains: array<struct<person: string, mentions: array<struct<{_STRETCH}>>, includes: array<int>>>,
    quotes: array<struct<
        spans: array<struct<{_STRETCH}>>, kind: string, speaker: string, source: struct<{_STRETCH}>,
        addressees: array<string>, score: double
    >>,
    error: string
>"""
_APPEARANCES = "struct<error: string, found: array<struct<block: string, person: string, appearance: string>>>"


class _Setup(NamedTuple):
    """What a worker needs. The list of people is read on the driver, and travels as the bytes of its file."""

    choice: Choice
    list_name: str = ""
    list_file: bytes = b""


class LinkedPeople(NamedTuple):
    """The people of a whole DataFrame."""

    people: DataFrame
    """The columns of `corefru people`."""
    appearances: DataFrame
    """`document`; `person`, which is the id within it that `with_persons` gives; and the collection's `id`."""
    errors: DataFrame
    """`document` and `error`, for each row that failed."""


# A worker imports this module once, and so loads each list and pipeline once.
@lru_cache(maxsize=2)
def _known(setup: _Setup) -> KnownPeople | None:
    return parse_people(setup.list_name, BytesIO(setup.list_file)) if setup.list_name else None


@lru_cache(maxsize=2)
def _pipeline(setup: _Setup) -> ReloadingPipeline:
    return ReloadingPipeline(setup.choice, _known(setup))


def _list_in_use(setup: _Setup) -> KnownPeople:
    """A saved pipeline may have its own."""
    return _known(setup) or (_pipeline(setup).known if setup.choice.model else KnownPeople())


def _annotate(text: str | None, setup: _Setup, read: Callable[[Doc], dict[str, Any]]) -> dict[str, Any]:
    nlp = _pipeline(setup)
    if text is None:
        return {"error": "the text is null"}
    try:
        return read(nlp(text))
    except WeightsError:
        raise
    except Exception as error:  # One row must not fail the job.
        return {"error": str(error) or type(error).__name__}


def _annotated(
    frame: DataFrame, text_column: str, setup: _Setup, read: Callable[[Doc], dict[str, Any]], schema: str
) -> Column:
    if text_column not in frame.columns or not isinstance(frame.schema[text_column].dataType, StringType):
        raise ValueError(f"The DataFrame has no string column {text_column!r}; it has {frame.dtypes}.")
    # Spark would otherwise copy the function into a later filter on its column, and annotate each row twice.
    annotate = F.udf(lambda text: _annotate(text, setup, read), schema, useArrow=False).asNondeterministic()
    return annotate(frame[f"`{text_column}`"])


def _setup(choice: Choice, people: str | PathLike[str] | None) -> _Setup:
    choice.require_valid()
    setup = _Setup(choice) if people is None else _Setup(choice, fspath(people), Path(people).read_bytes())
    _known(setup)  # A bad list fails here, and not in every task.
    return setup


def with_persons(
    frame: DataFrame,
    text_column: str = "text",
    output_column: str = "corefru",
    *,
    model: str | None = None,
    nouns: bool = True,
    quotes: bool = True,
    accurate: bool = False,
    weights: str = DEFAULT,
    people: str | PathLike[str] | None = None,
) -> DataFrame:
    """Add a column with the fields of `corefru annotate`'s JSON, and `error`, which is null unless the row failed.

    `model` is a pipeline that every worker can load, in place of the bundled one. `accurate` uses the transformer.
    `weights="open"` takes those that a company may use. `people` is the file of a list of people, on the driver.
    """
    if output_column.lower() in map(str.lower, frame.columns):
        raise ValueError(f"The DataFrame already has a column {output_column!r}. Give another output_column.")
    setup = _setup(Choice(model, nouns, quotes, accurate, weights), people)
    return frame.withColumn(output_column, _annotated(frame, text_column, setup, to_record, SCHEMA))


def link_people(
    frame: DataFrame,
    text_column: str = "text",
    id_column: str = "id",
    *,
    model: str | None = None,
    nouns: bool = True,
    quotes: bool = True,
    accurate: bool = False,
    weights: str = DEFAULT,
    people: str | PathLike[str] | None = None,
) -> LinkedPeople:
    """What `corefru people` gives for these texts. The arguments are those of `with_persons`.

    The texts are annotated once, and their names are cached on the workers.
    """
    if id_column not in frame.columns:
        raise ValueError(f"The DataFrame has no column {id_column!r} to name its documents; it has {frame.columns}.")
    setup = _setup(Choice(model, nouns, quotes, accurate, weights), people)
    require_free_counts(_list_in_use(setup))
    found = _annotated(frame, text_column, setup, _appearances_of, _APPEARANCES)
    documents = frame.select(frame[f"`{id_column}`"].alias("document"), found.alias("own")).cache()
    appearances = documents.select("document", F.explode("own.found").alias("one")).select("document", "one.*")
    blocks = appearances.groupBy("block").agg(F.collect_list(F.struct("document", "person", "appearance")).alias("all"))
    link = F.udf(lambda own: _ids(own, setup), "array<string>", useArrow=False)
    pairs = F.explode(F.arrays_zip("all", "id")).alias("pair")
    with_ids = blocks.withColumn("id", link.asNondeterministic()("all.appearance"))
    linked = with_ids.select(pairs).select("pair.all.*", "pair.id").cache()
    errors = documents.select("document", "own.error").where("error is not null")
    return LinkedPeople(_people_table(linked, setup), linked.drop("appearance"), errors)


def _people_table(linked: DataFrame, setup: _Setup) -> DataFrame:
    known = _list_in_use(setup)
    listed = linked.sparkSession.createDataFrame([(id, None) for id in known.rows], "id string, appearance string")
    groups = (
        linked.select("id", "appearance").union(listed).groupBy("id").agg(F.collect_list("appearance").alias("all"))
    )
    cells = F.udf(lambda id, own: _cells(id, own, setup), "array<string>", useArrow=False).asNondeterministic()
    table, columns = groups.select(cells("id", "all").alias("cells")), known.columns.completed()
    counts = {columns.places[meaning] for meaning in COUNTS}
    return table.select(
        *(
            table.cells[i].cast("long" if i in counts else "string").alias(header or f"_c{i}")
            for i, header in enumerate(columns.headers)
        )
    )


def _ids(appearances: list[str], setup: _Setup) -> list[str]:
    return list(map(str, ids_in_block(_decoded(appearances), _list_in_use(setup))))


def _cells(id: str, appearances: list[str], setup: _Setup) -> list[str]:
    known = _list_in_use(setup)
    cells = person_cells(summarise(id, _decoded(appearances), known), known.rows.get(id), known.columns.completed())
    return ["" if cell is None else str(cell) for cell in cells]


def _appearances_of(doc: Doc) -> dict[str, Any]:
    pairs = zip(read_persons(doc), read_appearances(doc), strict=True)
    return {
        "found": [(block_of(own.form), str(person.id), json.dumps(own, ensure_ascii=False)) for person, own in pairs]
    }


def _decoded(lines: list[str]) -> list[Appearance]:
    def frozen(value: Any) -> Any:
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    return [Appearance(Identity(*identity), *rest) for identity, *rest in (frozen(json.loads(line)) for line in lines)]
