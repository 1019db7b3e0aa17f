import json
import multiprocessing
import os
import signal
import subprocess
import sys

import pytest
from support import COUPLE, COURT, found, pipeline

from spacy_corefru import WeightsError, limits
from spacy_corefru.cli import workers
from spacy_corefru.components.pipeline import ReloadingPipeline
from spacy_corefru.formats.readers import source

pytestmark = pytest.mark.usefixtures("folder")
COMMAND = [sys.executable, "-m", "spacy_corefru"]


def write_feed(folder, count):
    (folder / "feed.jsonl").write_text(
        "".join(json.dumps({"text": [COURT, COUPLE][i % 2]}) + "\n" for i in range(count))
    )


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1251", "koi8-r", "cp866", "mac-cyrillic"]
)
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", f"{COURT}\r\n"),
        ("a.txt", "Анна Орлова"),
        ("a.jsonl", f'\r\n{{"text": "{COURT}"}}\r\n'),
        ("a.csv", f'id,text\r\n1,"{COURT}"\r\n'),
        ("a.csv", f"Выгрузка\r\n\r\nid; Text \r\n1;{COURT}\r\n;\r\n"),
        ("a.tsv", f"text\tid\n{COURT}\t1\n"),
    ],
)
def test_files_as_people_save_them(corefru, folder, name, content, encoding):
    (folder / name).write_bytes(content.encode(encoding))
    status, output, errors = corefru("annotate", name)
    assert (status, errors, [names for _, names in found(output)]) == (0, "", [["Анна Орлова"]])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
def test_the_sample_may_end_anywhere(corefru, folder, monkeypatch, encoding):
    (folder / "a.txt").write_bytes((f"{COURT} " * 3).encode(encoding))
    for size in range(100, 104):
        monkeypatch.setattr(source, "SAMPLE_BYTES", size)
        assert found(corefru("annotate", "a.txt")[1]) == [("a.txt", ["Анна Орлова"])]


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "cp866"])
def test_an_unclear_encoding_is_refused_until_named(corefru, folder, encoding):
    (folder / "a.txt").write_bytes(COURT.upper().encode(encoding))
    status, output, errors = corefru("annotate", "a.txt")
    assert (status, output) == (1, "") and "--encoding" in errors
    assert found(corefru("annotate", "a.txt", "--encoding", encoding)[1]) == [("a.txt", ["Анна Орлова"])]


def test_a_stretch_that_was_garbled_before_spares_a_sound_file(corefru, folder):
    (folder / "a.txt").write_text(f"{COURT} {'суд решил'.encode().decode('cp1251')}", "utf-8")
    status, output, _ = corefru("annotate", "a.txt")
    assert status == 0 and "Анна Орлова" in found(output)[0][1]


@pytest.mark.parametrize("text", [COURT, COUPLE])
def test_a_broken_character_garbles_no_other_record(corefru, folder, text):
    line = f'{{"text": "{text}"}}\n'.encode()
    (folder / "a.jsonl").write_bytes(line * 3 + b'{"text":"\xd0"}\n' + line)
    status, output, errors = corefru("annotate", "a.jsonl")
    assert status == 1 and "--encoding utf-8" in errors and "a.jsonl:1" not in output
    status, output, errors = corefru("annotate", "a.jsonl", "--encoding", "utf-8")
    assert (status, len(found(output))) == (1, 4) and errors.startswith("corefru: a.jsonl:4: a character is cut")


def test_a_folder_is_read_in_order_and_binary_files_are_named(corefru, folder):
    (folder / "in" / "sub").mkdir(parents=True)
    contents = {
        "b.txt": COURT.encode(),
        "sub/a.txt": b"",
        "a.pdf": b"%PDF-1.7 ...",
        "c.bin": bytes(range(256)) * 4,
        ".hidden": b"\0",
    }
    for name, content in contents.items():
        (folder / "in" / name).write_bytes(content)
    status, output, errors = corefru("annotate", "in", "missing.txt")
    assert (status, found(output)) == (
        1,
        [(os.path.join("in", "b.txt"), ["Анна Орлова"]), (os.path.join("in", "sub", "a.txt"), [])],
    )
    assert all(
        message in errors
        for message in ("a.pdf: this is a PDF", "c.bin: this is a binary", "missing.txt: No such file")
    )


@pytest.mark.parametrize(
    ("name", "lines", "bad"),
    [
        (
            "a.jsonl",
            [
                '{"n": "x", "t": "Анна"}',
                "{oops",
                "[1]",
                '{"n": 1, "t": null}',
                '{"t": ""}',
                r'{"n": 1, "t": "\ud800"}',
                '{"n": "y", "t": ""}',
            ],
            [2, 3, 4, 5, 6],
        ),
        ("a.csv", ["n,t", 'x,"Анна\nОрлова"', "z,без,кавычек", "z", 'z,"a"b', "y,"], [4, 5, 6]),
    ],
)
def test_bad_records_are_reported_and_the_rest_go_on(corefru, folder, name, lines, bad):
    (folder / name).write_text("\n".join(lines), "utf-8")
    status, output, errors = corefru("annotate", name, "--text-field", "t", "--id-field", "n")
    assert (status, [id for id, _ in found(output)]) == (1, ["x", "y"])
    assert [line.split(": ")[1] for line in errors.splitlines()] == [f"{name}:{line}" for line in bad]


def test_a_text_over_the_limit_is_refused(corefru, folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 20)
    (folder / "a.txt").write_text(COURT, "utf-8")
    status, output, errors = corefru("annotate", "a.txt")
    assert (status, output) == (1, "") and "a.txt: the text is over the limit" in errors


def test_a_record_that_the_pipeline_fails_on_spares_its_batch(corefru, folder, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", len(COURT))
    lines = (json.dumps({"text": text}) + "\n" for text in (COURT, COURT * 2, COURT))
    (folder / "a.jsonl").write_text("".join(lines))
    status, output, errors = corefru("annotate", "a.jsonl")
    assert (status, found(output)) == (1, [("a.jsonl:1", ["Анна Орлова"]), ("a.jsonl:3", ["Анна Орлова"])])
    assert errors.startswith("corefru: a.jsonl:2: ")


@pytest.mark.parametrize("output", ["a.txt", "./link.txt"])
def test_an_input_is_never_overwritten(corefru, folder, output):
    (folder / "a.txt").write_text(COURT, "utf-8")
    os.link(folder / "a.txt", folder / "link.txt")
    status, _, errors = corefru("resolve", "a.txt", "-o", output)
    assert (status, (folder / "a.txt").read_text("utf-8")) == (1, COURT) and "one of the inputs" in errors


def test_a_run_that_fails_leaves_the_old_output(corefru, folder):
    (folder / "out.csv").write_text("old")
    assert corefru("annotate", "missing.txt", "-o", "out.csv")[0] == 1
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [("out.csv", "old")]


def test_jobs_and_reloads_keep_the_output(corefru, folder, monkeypatch):
    write_feed(folder, 30)
    expected = corefru("annotate", "feed.jsonl")
    monkeypatch.setattr(workers, "BATCH_RECORDS", 2)
    assert corefru("annotate", "feed.jsonl", "--jobs", 2) == expected
    monkeypatch.setattr(ReloadingPipeline, "most_new_strings", 0)
    write_feed(folder, 3)
    assert expected[1].startswith(corefru("annotate", "feed.jsonl")[1])


def test_a_saved_pipeline_can_stand_in(corefru, folder):
    pipeline(name_coref={"known_people": [{"id": "orlova", "name": "Анна Орлова"}]}).to_disk("mine")
    assert json.loads(corefru("annotate", "--example", "--model", "mine")[1])["persons"][0]["id"] == "orlova"
    (folder / "mine" / "name_coref" / "weights.npz").write_bytes(b"")
    status, _, errors = corefru("annotate", "--example", "--model", "mine")
    assert status == 1 and "damaged" in errors


@pytest.mark.skipif(multiprocessing.get_start_method() != "fork", reason="the workers must inherit the patch")
@pytest.mark.parametrize("fault", ["died", "damaged"])
def test_a_worker_that_cannot_go_on_ends_the_run(corefru, folder, monkeypatch, fault):
    def fail(self, texts):
        if fault == "died":
            os._exit(1)
        raise WeightsError("the weights are damaged")

    write_feed(folder, 3)
    monkeypatch.setattr(ReloadingPipeline, "many", fail)
    status, _, errors = corefru("annotate", "feed.jsonl", "--jobs", 2, "-o", "out.jsonl")
    assert (status, multiprocessing.active_children(), (folder / "out.jsonl").exists()) == (1, [], False)
    assert fault in errors


def test_standard_input():
    line = json.dumps({"body": COURT}).encode()
    result = subprocess.run([*COMMAND, "annotate", "-", "--text-field", "body"], input=line, capture_output=True)
    assert found(result.stdout) == [("-:1", ["Анна Орлова"])]


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_and_a_closed_pipe_end_quietly(folder, jobs):
    write_feed(folder, 1500)
    for interrupt, status in ((True, 130), (False, 141)):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
        reset = lambda: signal.signal(signal.SIGINT, signal.default_int_handler)  # noqa: E731
        with subprocess.Popen(
            [*COMMAND, "annotate", "feed.jsonl", "--jobs", jobs], preexec_fn=reset, **options
        ) as process:
            process.stdout.readline()
            if interrupt:
                os.killpg(process.pid, signal.SIGINT)
                process.stdout.read()
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", status)
