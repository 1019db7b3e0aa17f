"""The open weights, through each way in."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from support import ALL, COUPLE, COURT, ROOT, TALK, cast, links, needs_transformer, pipeline, snapshot

import spacy_corefru
from spacy_corefru.formats.writers.json_lines import to_record
from spacy_corefru.models.defaults import WEIGHT_SETS
from spacy_corefru.models.weights import BUNDLED

SHARED = {"vectors.npz", "people_linker.npz", "pronoun_roles.npz", "name_coref_published.npz"}
WATCHED = """
import json, sys
opened = set()
sys.addaudithook(lambda event, arguments: event == "open" and opened.add(str(arguments[0])))
import spacy, spacy_corefru
from spacy_corefru.cli.main import main
{}
print(json.dumps([file for file in opened if file.endswith(".npz")]))
"""


@pytest.fixture(scope="module")
def open_nlp():
    return spacy_corefru.load(weights="open")


def weight_files_read_by(program):
    command = [sys.executable, "-c", WATCHED.format(program)]
    output = subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout
    return {Path(file).relative_to(BUNDLED).as_posix() for file in json.loads(output.splitlines()[-1])}


def test_they_do_the_main_job(open_nlp):
    doc = open_nlp(COURT)
    assert (cast(doc), links(doc)) == ({"Анна Орлова": ["Анну Орлову", "Орловой"]}, [("Она", "Анну")])
    assert links(open_nlp(COUPLE)) == [("Они", "Игорь", "Елена")]
    assert [quote.speaker.last for quote in open_nlp(TALK)._.quotes] == ["Рогов", "Котова", "Рогов", "Котова"]


@pytest.mark.parametrize("weights", WEIGHT_SETS)
@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Выступил адвокат Ильичев Г.Г. Ответчик иск не признал.", ["Ильичев Г.Г."]),
        ("Глеб любит Веру. Вера тоже любит его.", ["Глеб", "Веру", "Вера"]),
        ("Проект набережной представил Олег Рогов.", ["Олег Рогов"]),
        ("Деньги переданы ДД.ММ.ГГГГ в присутствии Лыковой Т.Н.", ["Лыковой Т.Н."]),
        ("Олег Рогов догнал Анну Котову у ворот.", ["Олег Рогов", "Анну Котову"]),
    ],
)
def test_no_set_takes_a_common_word_or_a_masked_date_for_a_name(weights, text, names):
    doc = pipeline("person_mentions", person_mentions={"weights": weights})(text)
    assert [span.text for span in doc.spans["person_mentions"]] == names


def test_each_way_of_choosing_them_gives_the_same(open_nlp, whole, corefru, folder):
    Path("talk.txt").write_text(TALK, "utf-8")
    open_nlp.to_disk("saved")
    expected = snapshot(open_nlp(TALK))
    assert snapshot(pipeline(*ALL, person_mentions={"weights": "open"})(TALK)) == expected
    assert snapshot(spacy.load("saved")(TALK)) == expected != snapshot(whole(TALK))
    record = json.loads(corefru("annotate", "talk.txt", "--weights", "open")[1])
    assert record == {"id": "talk.txt"} | json.loads(json.dumps(to_record(open_nlp(TALK))))


@pytest.mark.parametrize("method", ["tagger", "rules"])
def test_later_components_follow_the_first_unless_they_choose(method, folder):
    nlp = pipeline(*ALL, person_mentions={"weights": "open", "method": method}, noun_coref={"weights": "default"})
    nlp.to_disk("saved")
    for own in (nlp, spacy.load("saved")):
        assert [pipe.weight_set for _, pipe in own.pipeline] == ["open"] * 3 + ["default"] * 2


def test_nothing_reads_a_default_file_when_they_are_chosen():
    files = weight_files_read_by("""
for command in ("annotate", "people", "resolve", "report"):
    assert main([command, "--example", "--weights", "open", "--people", "examples/watch.csv"]) == 0
spacy_corefru.load(weights="open", people="examples/watch.csv")("Пришла Анна Орлова.")
for factory, method in (("person_mentions", "rules"), ("name_coref", "default"), ("name_coref", "published")):
    nlp = spacy.blank("ru")
    nlp.add_pipe(factory, config={"method": method, "weights": "open"})
    nlp("Пришла Анна Орлова.")
spacy_corefru.inflect_name("Анна Орлова", "dat"), spacy_corefru.same_person("Анна", "Аня")
""")
    assert files == SHARED | {f"open/{file.name}" for file in (BUNDLED / "open").glob("*.npz")}


@needs_transformer
def test_nor_with_the_transformer():
    files = weight_files_read_by('assert main(["resolve", "--example", "--weights", "open", "--accurate"]) == 0')
    assert "open/accurate/transformer.npz" in files and {own for own in files if not own.startswith("open/")} <= SHARED


@needs_transformer
def test_the_open_transformer_does_the_main_job():
    doc = spacy_corefru.load(weights="open", accurate=True)(COURT)
    assert (cast(doc), links(doc)) == ({"Анна Орлова": ["Анну Орлову", "Орловой"]}, [("Она", "Анну")])


def test_a_wrong_choice_is_named(corefru):
    with pytest.raises(ValueError, match="no weights 'free'. Choose one of: default, open"):
        spacy_corefru.load(weights="free")
    status, output, errors = corefru("annotate", "--example", "--model", "saved", "--weights", "open")
    assert (status, output) == (1, "") and "has its own weights" in errors
