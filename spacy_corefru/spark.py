"""Annotating a Spark DataFrame. Needs the `spark` extra."""

from functools import cache
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql.functions import udf
from pyspark.sql.types import StringType

from .components.pipeline import Choice, ReloadingPipeline
from .formats.writers.json_lines import to_record
from .models.weights import WeightsError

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
        quotes: int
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

# A worker imports this module once, and so loads each pipeline once.
_pipeline = cache(ReloadingPipeline)


def _annotate(text: str | None, choice: Choice) -> dict[str, Any]:
    nlp = _pipeline(choice)
    if text is None:
        return {"error": "the text is null"}
    try:
        return to_record(nlp(text))
    except WeightsError:
        raise
    except Exception as error:  # One row must not fail the job.
        return {"error": str(error) or type(error).__name__}


def with_persons(
    frame: DataFrame,
    text_column: str = "text",
    output_column: str = "corefru",
    *,
    model: str | None = None,
    nouns: bool = True,
    quotes: bool = True,
    accurate: bool = False,
) -> DataFrame:
    """Add a column with the fields of `corefru annotate`'s JSON, and `error`, which is null unless the row failed.

    `model` is a pipeline that every worker can load, in place of the bundled one. `accurate` uses the transformer.
    """
    if text_column not in frame.columns or not isinstance(frame.schema[text_column].dataType, StringType):
        raise ValueError(f"The DataFrame has no string column {text_column!r}; it has {frame.dtypes}.")
    if output_column.lower() in map(str.lower, frame.columns):
        raise ValueError(f"The DataFrame already has a column {output_column!r}. Give another output_column.")
    if model and accurate:
        raise ValueError("A saved pipeline has its own encoder. Give either model or accurate.")
    choice = Choice(model, nouns, quotes, accurate)
    # Spark would otherwise copy the function into a later filter on its column, and annotate each row twice.
    annotate = udf(lambda text: _annotate(text, choice), SCHEMA, useArrow=False).asNondeterministic()
    return frame.withColumn(output_column, annotate(frame[f"`{text_column}`"]))
