"""The commands, once their arguments are parsed."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from tqdm import tqdm

from ..components.pipeline import load_pipeline
from .destination import open_output
from .formats import Format
from .records import FORMATS, Layout, Problem, Record, list_files, read_records
from .workers import Worker, process

EXAMPLE = Path(__file__).parent.parent / "example.txt"


def _format(args: Namespace, files: list[str], layout: Layout) -> Format:
    if args.command == "annotate":
        suffix = Path(args.output or "").suffix.lower()
        if suffix in (".xlsx", ".xls", ".ods"):
            raise ValueError(f"{suffix} files are not written; name the output .csv, which Excel opens")
        by_suffix = {".csv": "csv", ".tsv": "csv", ".conllu": "conllu"}.get(suffix, "jsonl")
        return Format(args.format or by_suffix, "\t" if suffix == ".tsv" else args.delimiter)
    if args.command == "report":
        return Format("html")
    # Texts run together could not be told apart, so more than one comes as JSON Lines.
    records = layout.text_field or layout.id_field or Path(files[0]).suffix.lower() in FORMATS
    one_text = len(args.files) <= 1 and not Path((args.files or files)[0]).is_dir()
    one_text &= layout.format == "text" or not (layout.format or records)
    return Format(f"resolved-{args.format or ('text' if one_text else 'jsonl')}", threshold=args.threshold)


def write_documents(args: Namespace) -> int:
    files = list(list_files([*args.files, *[str(EXAMPLE)] * args.example]))
    if not files:
        raise ValueError(f"there are no files in {', '.join(args.files)}")
    layout = Layout(args.input_format, args.text_field, args.id_field, args.encoding)
    format = _format(args, files, layout)
    items: Iterator[Record | Problem] = (item for name in files for item in read_records(name, layout))
    problems = written = 0
    worker = Worker(args.model, not args.no_nouns, format)
    with open_output(args.output, files) as output, closing(process(items, worker, args.jobs)) as results:
        last = "\n"
        quiet = not sys.stderr.isatty() or output.isatty()
        output.write(format.start().encode())
        for result in tqdm(results, unit=" documents", disable=quiet, delay=1, leave=False):
            if isinstance(result, Problem):
                problems += 1
                tqdm.write(f"corefru: {result.place}: {result.message}", file=sys.stderr)
                continue
            output.write(("\n" * (last != "\n") + result).encode())
            written, last = written + 1, result[-1:] or last
        if problems and not written:
            # Leaving by an exception keeps an earlier output file as it was.
            raise SystemExit(1)
        output.write(format.end().encode())
    return 1 if problems else 0


def evaluate(args: Namespace) -> int:
    from ..training.chain_measures import chain_scores, link_scores
    from ..training.corpora.coreference import read_rucoco_file
    from ..training.evaluate import judge

    nlp, documents, status = load_pipeline(args.model, not args.no_nouns), [], 0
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
