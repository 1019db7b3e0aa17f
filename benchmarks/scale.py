"""Start-up, growth with length, memory and `--jobs`. Every figure comes from a new process. Linux only.

python benchmarks/scale.py --corpora assets/corpora [start length repetition novel jobs feed accurate]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from texts import add_corpora_option, news, war_and_peace

COREFRU = ["-m", "spacy_corefru", "annotate"]
READ_EVERYTHING = """
import sys, time
from spacy_corefru import load
nlp = load(accurate="accurate" in sys.argv[2:])
nlp("Пришёл Иван Котов. Он сел на стул.")
text = open(sys.argv[1], encoding="utf-8").read()
start = time.process_time()
doc = nlp(text)
persons = [(person.mentions, person.pronouns, person.descriptions) for person in doc._.persons]
quotes = doc._.quotes
for token in doc:
    token._.person, token._.antecedents, token._.antecedent_score
print(time.process_time() - start, len(persons))
"""
IN_MEMORY_ZONES = """
import itertools, json, sys
from spacy_corefru import load
nlp, texts = load(), (json.loads(line)["text"] for line in open(sys.argv[1]))
while batch := list(itertools.islice(texts, 500)):
    with nlp.memory_zone():
        for doc in nlp.pipe(batch):
            print(len(doc._.persons), flush=True)
"""
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def run(*arguments: object) -> tuple[float, float, str]:
    """The seconds, peak megabytes and output of a Python command."""
    # A child inherits its parent's peak, so a small process stands between.
    command = [sys.executable, "-c", PEAK_MEMORY, sys.executable, *map(str, arguments)]
    start = time.perf_counter()
    output, _, peak = (
        subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip().rpartition("\n")
    )
    return time.perf_counter() - start, float(peak), output


def start(corpora: Path, file: Path) -> None:
    seconds, peak, _ = min(run(*COREFRU, "--example") for _ in range(3))
    print(f"first result: {seconds:.2f} s, {peak:.0f} MB")
    script = "import spacy, time; t = time.time(); import spacy_corefru.factories; print(time.time() - t)"
    print(f"cost to other spaCy users: {1000 * min(float(run('-c', script)[2]) for _ in range(3)):.0f} ms")


def tenfold(name: str, text: str, file: Path, *options: str) -> None:
    results = []
    for length in (len(text) // 10, len(text)):
        file.write_text(text[:length], "utf-8")
        _, peak, output = run("-c", READ_EVERYTHING, file, *options)
        results.append(float(output.split()[0]))
    print(
        f"{name}, {len(text):,} characters, {output.split()[1]} persons: {results[1]:.1f} s, "
        f"{results[1] / results[0]:.1f} x a tenth of it, {peak:.0f} MB",
        flush=True,
    )


def length(corpora: Path, file: Path) -> None:
    tenfold("novel", war_and_peace(corpora)[:1_000_000], file)
    tenfold("joined news", "\n\n".join(news(corpora))[:1_000_000], file)


def accurate(corpora: Path, file: Path) -> None:
    seconds, peak, _ = min(run(*COREFRU, "--example", "--accurate") for _ in range(2))
    print(f"first accurate result: {seconds:.2f} s, {peak:.0f} MB", flush=True)
    tenfold("novel, accurate", war_and_peace(corpora)[:1_000_000], file, "accurate")


def repetition(corpora: Path, file: Path) -> None:
    rng, joined = random.Random(0), " ".join(news(corpora))
    surnames = sorted(set(re.findall(r"\b[А-Я][а-я]+[ое]в\b", joined)))
    firsts = "Иван Пётр Олег Глеб Антон Борис Виктор Денис Егор Максим Павел Роман Сергей Фёдор Юрий".split()
    patronymics = ["Иванович", "Петрович", "Олегович", "Глебович", "Антонович", "Борисович", "Ильич", "Юрьевич"]
    names = (" ".join(map(rng.choice, (surnames, firsts, patronymics))) for _ in range(50_000))
    tenfold("50,000 names", "\n".join(names), file)
    tenfold("one name 50,000 times", "Иван Котов " * 50_000, file)
    tenfold("no sentence ends", re.sub(r"[.!?…\n]", "", joined[:1_000_000]), file)


def novel(corpora: Path, file: Path) -> None:
    text = war_and_peace(corpora)
    file.write_text(text, "utf-8")
    seconds, peak, output = run(*COREFRU, file)
    print(f"«Война и мир», {len(text):,} characters: {seconds:.0f} s, {peak:.0f} MB")
    for person in sorted(json.loads(output)["persons"], key=lambda person: -len(person["mentions"]))[:5]:
        first, last = (person["mentions"][i]["start"] / len(text) for i in (0, -1))
        print(f"  {person['name']}: {len(person['mentions'])} names, from {first:.0%} to {last:.0%} of the book")


def _write_feed(file: Path, texts: list[str]) -> list[object]:
    file.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return [*COREFRU, file, "--input-format", "jsonl", "-o", os.devnull]


def jobs(corpora: Path, file: Path) -> None:
    command = _write_feed(file, news(corpora))
    one, two = (run(*command, "--jobs", count)[0] for count in (1, 2))
    print(f"--jobs 2: {one / two:.2f} x one job ({one:.0f} s and {two:.0f} s)")


def feed(corpora: Path, file: Path) -> None:
    """Each short document has new made-up words, which is the worst case for the caches."""
    rng, sentences = random.Random(0), re.findall(r"[А-Я][^.]{30,90}\.", " ".join(news(corpora)))
    words = ("".join(rng.choices("абвгдеиклмнопрсту", k=7)) for _ in range(10**9))
    texts = [
        f"{rng.choice(sentences)} Олег {next(words).title()}ов купил {next(words)}, и он рад." for _ in range(102_000)
    ]
    command = _write_feed(file, texts)
    for name, arguments in (("command line", command[:-2]), ("memory zones", ["-c", IN_MEMORY_ZONES, file])):
        with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE) as process:
            marks = {10_000, 25_000, 50_000, 75_000, 100_000}
            peaks = [_peak(process.pid) for count, _ in enumerate(process.stdout, 1) if count in marks]
        print(f"{name}, peak MB after {', '.join(map(str, sorted(marks)))} documents: {peaks}", flush=True)


def _peak(process: int) -> int:
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) // 1024


def main() -> None:
    parts = {part.__name__: part for part in (start, length, repetition, novel, jobs, feed, accurate)}
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpora_option(parser)
    parser.add_argument("parts", nargs="*", default=list(parts)[:-1], help="by default all but accurate")
    args = parser.parse_args()
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    with tempfile.TemporaryDirectory() as folder:
        for name in args.parts:
            parts[name](args.corpora, Path(folder) / "input.txt")


if __name__ == "__main__":
    main()
