"""The cost of a long list of people, and of `corefru people` on a large feed. Linux only.

python benchmarks/people.py --corpora assets/corpora [long_list collection]
"""

import argparse
import csv
import json
import os
import random
import re
import tempfile
from pathlib import Path

from openpyxl import Workbook
from scale import run
from texts import add_corpora_option, news

COREFRU = ["-m", "spacy_corefru"]
LOAD = """
import sys, time
from spacy_corefru import load
from spacy_corefru.formats.readers.people import read_people
nlp = load()
nlp("Пришёл Иван Котов.")
start = time.perf_counter()
nlp.get_pipe("name_coref").known = read_people(sys.argv[1])
nlp("Пришёл Иван Котов.")
print(time.perf_counter() - start)
"""


def _write_feed(file: Path, texts: list[str]) -> Path:
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return file


def _posts(corpora: Path) -> list[str]:
    files = sorted((corpora / "telegram").rglob("*_messages.json"))
    return [post["text"] for file in files for post in json.loads(file.read_text("utf-8")) if post["text"]]


def long_list(corpora: Path, folder: Path) -> None:
    """Its surnames are drawn from the news as often as they occur there, so the common ones have thousands of rows."""
    rng, surnames = random.Random(0), re.findall(r"\b[А-Я][а-я]+[ое]в\b", " ".join(news(corpora)))
    firsts = "Иван Пётр Олег Глеб Антон Борис Виктор Денис Егор Максим Павел Роман Сергей Фёдор Дмитрий Алексей".split()
    patronymics = ["Иванович", "Петрович", "Олегович", "Глебович", "Антонович", "Борисович", "Ильич", "Юрьевич"]
    rows = [["id", "ФИО", "Отдел"]]
    rows += [[f"n{i}", " ".join(map(rng.choice, (surnames, firsts, patronymics))), "сбыт"] for i in range(100_000)]
    with (folder / "list.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    sheet = (book := Workbook()).active
    for row in rows:
        sheet.append(row)
    book.save(folder / "list.xlsx")
    for name in ("list.csv", "list.xlsx"):
        print(f"100,000 rows of {name} load in {float(run('-c', LOAD, folder / name)[2]):.1f} s", flush=True)
    command = [*COREFRU, "annotate", _write_feed(folder / "feed.jsonl", _posts(corpora)), "-o", os.devnull]
    plain, listed = run(*command)[0], run(*command, "--people", folder / "list.csv")[0]
    print(f"a run with them, loading included: {listed / plain:.2f} x one without ({plain:.0f} s)", flush=True)


def collection(corpora: Path, folder: Path) -> None:
    posts, results = _posts(corpora), []
    for texts in (posts[::10], posts):
        command = [*COREFRU, "people", _write_feed(folder / "feed.jsonl", texts)]
        results.append(run(*command, "-o", folder / "first.csv"))
    (tenth, *_), (whole, peak, _) = results
    print(f"{len(posts):,} posts: {whole:.0f} s, {whole / tenth:.1f} x a tenth of them, {peak:.0f} MB", flush=True)
    again = run(*command, "--people", folder / "first.csv", "-o", folder / "second.csv")[0]
    first, second = ((folder / name).read_text("utf-8").splitlines() for name in ("first.csv", "second.csv"))
    print(f"again with its list: {again:.0f} s; {len(set(second) - set(first))} of {len(first) - 1:,} rows differ")


def main() -> None:
    parts = {part.__name__: part for part in (long_list, collection)}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("parts", nargs="*", default=list(parts))
    args = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts:
            parts[name](args.corpora, Path(folder))


if __name__ == "__main__":
    main()
