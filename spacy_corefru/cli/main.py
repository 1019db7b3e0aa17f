"""The arguments of `corefru`. Nothing heavy is imported until they are parsed, so `--help` is quick."""

import argparse
import codecs
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version

from ..formats.readers import READERS
from ..models.defaults import DEFAULT, WEIGHT_SETS

EXAMPLES = {
    "annotate": """
  corefru annotate --example
  corefru annotate news/ -o persons.csv
  corefru annotate news/ --weights open -o persons.csv
  corefru annotate news/ --format quotes-csv -o quotes.csv
  corefru annotate feed.jsonl --text-field body --id-field url --jobs 2 -o out.jsonl
  corefru annotate feed.jsonl --people watch.xlsx --only-listed -o hits.csv
  cat article.txt | corefru annotate - --format conllu""",
    "people": """
  corefru people feed.jsonl --id-field url -o people.csv
  corefru people today.jsonl --people people.csv -o updated.csv
  corefru people feed.jsonl --format mentions-csv -o mentions.csv""",
    "resolve": """
  corefru resolve article.txt
  corefru resolve article.txt --accurate
  corefru resolve feed.csv --text-field body -o resolved.jsonl""",
    "report": """
  corefru report novel.txt -o report.html""",
    "evaluate": """
  corefru evaluate my_gold/ --model trained/model-best""",
}
SUMMARIES = {
    "annotate": "list the persons, pronoun links and quotations of each document",
    "people": "make one list of the people of all the documents",
    "resolve": "replace pronouns with the names and nouns that they stand for",
    "report": "make a page to read, with the persons marked",
    "evaluate": "score the links against files in RuCoCo's JSON format",
}


def _jobs(value: str) -> int:
    if not value.isdigit() or not 1 <= int(value) <= 256:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 256")
    return int(value)


def _probability(value: str) -> float:
    if not value.replace(".", "", 1).isdigit() or float(value) > 1:
        raise argparse.ArgumentTypeError("give a number from 0 to 1")
    return float(value)


def _encoding(value: str) -> str:
    try:
        name = codecs.lookup(value).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"there is no encoding {value!r}") from None
    return "utf-8-sig" if name == "utf-8" else name


def _add_input_options(command: argparse.ArgumentParser) -> None:
    command.set_defaults(format=None, delimiter=",", threshold=None, rewrite_quotations=False)
    add = command.add_argument
    add("--example", action="store_true", help="read the bundled example text")
    add("-o", "--output", metavar="FILE", help="write here, not to standard output")
    add("--save-text", metavar="FILE", help="also write the texts that offsets point into: .jsonl, or .txt for one")
    add("--text-field", metavar="NAME", help="the field or column that has the text (default: text)")
    add("--id-field", metavar="NAME", help="the field that names a record (default: its file and line)")
    add("--input-format", choices=READERS, help="default: by the file's extension, else by how it starts")
    add("--encoding", type=_encoding, help="for a file whose encoding is not recognised")
    add("--only-listed", action="store_true", help="keep only the people of --people, and the documents that name them")
    add("--jobs", type=_jobs, default=1, metavar="N", help="the number of processes (default: 1)")


def build_parser() -> argparse.ArgumentParser:
    """The parser of all the commands."""
    raw = argparse.RawDescriptionHelpFormatter
    firsts = "".join("\n" + text.split("\n")[1] for text in EXAMPLES.values())
    parser = argparse.ArgumentParser(
        "corefru", description="Say who is in a Russian text.", epilog=f"examples:{firsts}", formatter_class=raw
    )
    parser.add_argument("--version", action="version", version=version("spacy-corefru"))
    subparsers = parser.add_subparsers(dest="command", required=True)
    commands = {}
    for name, summary in SUMMARIES.items():
        command = commands[name] = subparsers.add_parser(
            name, help=summary, description=summary, epilog=f"examples:{EXAMPLES[name]}", formatter_class=raw
        )
        if name == "evaluate":
            command.add_argument("files", nargs="+", metavar="FILE", help="files or folders")
        else:
            command.add_argument("files", nargs="*", metavar="FILE", help="files or folders; - is standard input")
            _add_input_options(command)
        command.add_argument("--people", metavar="LIST", help="a CSV or xlsx table that says who is who")
        add = command.add_mutually_exclusive_group().add_argument
        add("--accurate", action="store_true", help="use a transformer: far fewer errors, and far slower")
        add("--model", metavar="PIPELINE", help="a saved or installed one, in place of the bundled")
        command.add_argument(
            "--weights", choices=WEIGHT_SETS, default=DEFAULT, help="the default are for non-commercial use only"
        )
        command.add_argument("--no-nouns", action="store_true", help="faster, with no descriptions or chains of things")
        command.add_argument("--no-quotes", action="store_true", help="faster, with no speakers, and worse in dialogue")
    add = commands["annotate"].add_argument
    formats = ["jsonl", "csv", "mentions-csv", "quotes-csv", "network-csv", "conllu"]
    add("--format", choices=formats, help="csv has a row per person (default: by the output's extension, else jsonl)")
    add = commands["people"].add_argument
    add("--format", choices=["csv", "mentions-csv"], help="a row per person (the default), or per mention")
    for add in (commands[name].add_argument for name in ("annotate", "people")):
        add("--delimiter", choices=[",", ";"], default=",", metavar="MARK", help="for CSV; Russian Excel expects ';'")
    add = commands["resolve"].add_argument
    add("--format", choices=["text", "jsonl"], help="default: text for one text, else jsonl")
    add("--threshold", type=_probability, help="the lowest score of a link that is replaced")
    add("--rewrite-quotations", action="store_true", help="replace pronouns in quoted words and dialogue too")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    parser = build_parser()
    args = parser.parse_args(arguments)
    if not args.files and not args.example:
        parser.error("give a FILE, - for standard input, or --example")
    # The matrices are small, so threads would only fight the other jobs for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if getattr(args, "jobs", 1) > 1:
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # A transformer has all the cores only in a single job.
    previous = signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    try:
        from . import commands

        return commands.evaluate(args) if args.command == "evaluate" else commands.write_documents(args)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (OSError, ValueError) as error:
        print(f"corefru: {error}", file=sys.stderr)
        return 1
    finally:
        signal.signal(signal.SIGTERM, previous)
