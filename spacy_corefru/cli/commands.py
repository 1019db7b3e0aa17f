"""The commands, once their arguments are parsed."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from tqdm import tqdm

from ..components.pipeline import Choice, load_pipeline
from ..formats.readers import list_files, read_files
from ..formats.readers.people import read_people
from ..formats.readers.records import InputSettings, Items, Problem, Record
from ..formats.writers import JSON_EXTENSIONS, WRITERS, OutputSettings
from ..formats.writers.json_lines import to_line
from ..persons.known import KnownPeople
from .destination import extension_of, open_output, refuse_other_format
from .workers import Job, Worker, process

EXAMPLE = Path(__file__).parent.parent / "example.txt"


def write_documents(args: Namespace) -> int:
    """Run `annotate`, `people`, `resolve` or `report`, and give the exit status."""
    files = list(list_files([*args.files, *[str(EXAMPLE)] * args.example]))
    if not files:
        raise ValueError(f"there are no files in {', '.join(args.files)}")
    items = read_files(files, InputSettings(args.input_format, args.text_field, args.id_field, args.encoding))
    format, items = _choose_format(args, files, items)
    delimiter = "\t" if extension_of(args.output) == ".tsv" else args.delimiter
    settings = OutputSettings(format, delimiter, args.threshold, args.rewrite_quotations, args.only_listed)
    job, inputs = Job(args.command, settings, _choice(args), _people(args)), [*files, *filter(None, [args.people])]
    with ExitStack() as stack:
        output = stack.enter_context(open_output(args.output, inputs))
        if args.save_text:
            if Path(args.save_text).resolve() == Path(args.output or "-").resolve():
                raise ValueError("--save-text and the output are the same file")
            refuse_other_format(args.save_text, JSON_EXTENSIONS, "--save-text writes JSON Lines, or one text to .txt")
            items = _saved(items, stack.enter_context(open_output(args.save_text, inputs)), args.save_text)
        worker = Worker(job)  # A pipeline that cannot be loaded fails here, and not in every process.
        if args.only_listed and not worker.nlp.known.rows:
            raise ValueError("--only-listed needs a list with someone on it; give --people")
        results = stack.enter_context(closing(process(items, worker, args.jobs)))
        return _write(results, job, worker.nlp.known, output)


def _people(args: Namespace) -> KnownPeople | None:
    return None if args.people is None else read_people(args.people)


def _choice(args: Namespace) -> Choice:
    return Choice(args.model, not args.no_nouns, not args.no_quotes, args.accurate, args.weights)


def _choose_format(args: Namespace, files: list[str], items: Items) -> tuple[str, Items]:
    """The format to write, with the items, which it may have had to look into."""
    writers, extension = WRITERS[args.command], extension_of(args.output)
    format = args.format or next((name for name, writer in writers.items() if extension in writer.extensions), None)
    # Texts run together could not be told apart, so only a file that is one text is resolved into plain text.
    if (
        not format
        and args.command == "resolve"
        and len(files) == 1
        and not any(map(Path.is_dir, map(Path, args.files)))
    ):
        first = next(items, None)
        items = chain([first] if first else [], items)
        format = "text" if first and first.place == files[0] else None
    format = format or next(iter(writers))
    offered = ", ".join(dict.fromkeys(writer.extensions[0] for writer in writers.values() if writer.extensions))
    advice = f"{args.command} writes {format} here; name the output {offered} or .txt, and see --help"
    refuse_other_format(args.output, writers[format].extensions, advice)
    return format, items


def _saved(items: Items, output: BinaryIO, name: str) -> Items:
    """Pass the items on, writing the text of each record."""
    count = 0
    for item in items:
        if isinstance(item, Record):
            count += 1
            is_plain = extension_of(name) == ".txt"
            if is_plain and count > 1:
                raise ValueError(f"{name} can hold only one text; give --save-text a .jsonl file")
            output.write((item.text if is_plain else to_line({"id": item.id, "text": item.text})).encode())
        yield item


def _write(results: Iterable[Any], job: Job, known: KnownPeople, output: BinaryIO) -> int:
    errors = 0

    def pieces() -> Iterator[Any]:
        nonlocal errors
        has_any, quiet = False, not sys.stderr.isatty() or output.isatty()
        for result in tqdm(results, unit=" documents", disable=quiet, delay=1, leave=False):
            if isinstance(result, Problem):
                errors += not result.is_warning
                label = "warning: " if result.is_warning else ""
                tqdm.write(f"corefru: {result.place}: {label}{result.message}", file=sys.stderr)
                continue
            has_any = True
            if result is not None:
                yield result
        if errors and not has_any:
            # Leaving by an exception keeps an earlier output file as it was.
            raise SystemExit(1)

    output.writelines(text.encode() for text in job.writer.whole(pieces(), job.settings, known))
    return 1 if errors else 0


def evaluate(args: Namespace) -> int:
    """Run `evaluate`, and give the exit status."""
    from ..training.chain_measures import chain_scores, link_scores
    from ..training.corpora.coreference import read_rucoco_file
    from ..training.evaluate import judge

    nlp, documents, status = load_pipeline(_choice(args), _people(args)), [], 0
    for name in list_files(args.files):
        try:
            documents.append(read_rucoco_file(Path(name)))
        except (OSError, ValueError) as error:
            print(f"corefru: {error}", file=sys.stderr)
            status = 1
    if not documents:
        raise ValueError("there is nothing to evaluate")
    texts = judge(nlp.pipe(document.text for document in documents), documents)
    print(json.dumps({"documents": len(documents), **link_scores(texts), "lea": chain_scores(texts)["lea"]}, indent=2))
    return status
