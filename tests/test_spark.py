"""Runs against a real local Spark session, where the `spark` extra is installed."""

import csv
import json
import os
import sys

import pytest
from support import COUPLE, COURT, NEWS, TALK, needs_transformer

from spacy_corefru import collect_people, load, write_people
from spacy_corefru.formats.writers.json_lines import to_record

sql = pytest.importorskip("pyspark.sql", reason="needs the spark extra and Java")


@pytest.fixture(scope="module")
def session():
    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    with sql.SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate() as spark:
        yield spark


def test_spark_gives_what_a_plain_run_gives(session):
    from spacy_corefru.spark import with_persons

    texts = [NEWS, None, COUPLE, "", TALK]
    frame = session.createDataFrame(list(enumerate(texts)), "id int, body string")
    too_long = session.sql("select 5 as id, repeat('я ', 10000001) as body")
    rows = with_persons(frame.union(too_long), "body").select("id", "corefru").collect()
    results = {row.id: row.corefru.asDict(recursive=True) for row in rows}
    nlp = load()
    for i in (0, 2, 3, 4):
        # Spark's workers have one thread, and BLAS sums in another order with several.
        record = json.dumps(to_record(nlp(texts[i])) | {"error": None})
        assert results[i] == json.loads(record, parse_float=lambda score: pytest.approx(float(score), abs=2e-4))
    assert (results[1]["error"], results[1]["persons"]) == ("the text is null", None)
    assert "over the limit" in results[5]["error"]


def test_spark_takes_the_open_weights(session):
    from spacy_corefru.spark import with_persons

    (row,) = with_persons(session.createDataFrame([(COUPLE,)], "text string").coalesce(1), weights="open").collect()
    chosen, default = (to_record(nlp(COUPLE))["pronouns"][0]["score"] for nlp in (load(weights="open"), load()))
    assert row.corefru.pronouns[0].score == chosen != default


@needs_transformer
def test_spark_runs_the_transformer(session):
    from spacy_corefru.spark import with_persons

    (row,) = with_persons(session.createDataFrame([(COUPLE,)], "text string").coalesce(1), accurate=True).collect()
    (pronoun,), (plain,) = row.corefru.pronouns, to_record(load(accurate=True)(COUPLE))["pronouns"]
    assert pronoun.score == pytest.approx(plain["score"], abs=2e-3)
    assert [own.text for own in pronoun.antecedents] == [own["text"] for own in plain["antecedents"]]


@pytest.mark.parametrize("people", [None, "list.csv"])
def test_linking_gives_what_a_plain_run_gives(session, folder, people):
    from spacy_corefru.spark import link_people, with_persons

    (folder / "list.csv").write_text("id,ФИО,Отдел\n7,Орлова Анна,музей\n8,Рощин Глеб,склад\n", "utf-8")
    texts = [NEWS, COURT, TALK, COUPLE, "Хирург Игорь Назаров ждал Иванова.", "Губернатор Игорь Назаров уехал.", TALK]
    frame = session.createDataFrame(list(enumerate([*texts, None])), "id int, text string").repartition(3)
    linked, plain = link_people(frame, people=people), collect_people(load(people=people), texts)
    write_people(plain, "plain.csv")
    with open("plain.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert (linked.people.columns, sorted(list(map(str, row)) for row in linked.people.collect())) == (
        header,
        sorted(rows),
    )
    ids = {(row.document, row.person): row.id for row in linked.appearances.collect()}
    annotated = with_persons(frame, people=people).where("text is not null").orderBy("id").collect()
    assert [[ids[row.id, own.id] for own in row.corefru.persons] for row in annotated] == plain.ids
    assert annotated[1].corefru.persons[0].listed == ({"Отдел": "музей"} if people else None)
    assert [tuple(row) for row in linked.errors.collect()] == [(7, "the text is null")]


def test_a_filter_on_the_error_annotates_each_row_once(session, capsys):
    from spacy_corefru.spark import with_persons

    with_persons(session.createDataFrame([(NEWS,)], "text string")).where("corefru.error is null").explain()
    assert capsys.readouterr().out.count("EvalPython") == 1


def test_a_wrong_column_is_refused_before_the_job(session):
    from spacy_corefru.spark import with_persons

    frame = session.createDataFrame([(1, "")], "id int, text string")
    with pytest.raises(ValueError, match="no string column 'id'"):
        with_persons(frame, "id")
    with pytest.raises(ValueError, match="already has a column"):
        with_persons(frame, "text", "ID")
    with pytest.raises(ValueError, match="has its own weights"):
        with_persons(frame, model="trained", accurate=True)
