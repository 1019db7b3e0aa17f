"""Each format of input, through the command line."""

import csv
import gzip
import io
import json
import random
import zipfile

import docx
import openpyxl
import pytest
from support import COUPLE, COURT, ROOT, found

from spacy_corefru import limits
from spacy_corefru.formats.readers import source

FILES = ROOT / "tests" / "data" / "files"
ORLOVA = ["Анна Орлова"]


@pytest.fixture
def texts_of(corefru, folder):
    """Reads a file, and gives the status, the texts that were annotated and the messages."""

    def read(name, content, *options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        status, _, errors = corefru("annotate", name, "--no-nouns", "--save-text", "texts.jsonl", *options)
        saved = folder / "texts.jsonl"
        lines = saved.read_text("utf-8").splitlines() if saved.exists() else []
        saved.unlink(missing_ok=True)
        return status, [json.loads(line)["text"] for line in lines], errors

    return read


@pytest.mark.parametrize(
    ("name", "persons"),
    [
        ("link.md", [["Олег Рогов"]]),
        ("vk.txt", [["Олег Рогов"]]),
        ("bold.md", [["Джен Смолли"]]),
        ("footnote.txt", [ORLOVA]),
        ("page.html", [["Анна Орлова", "Андрей Ковалёв"]]),
        ("ansi-utf8.txt", [["Анна Орлова", "Андрей Ковалёв"]]),
        ("feed.jl", [ORLOVA]),
        ("array.json", [ORLOVA]),
        ("quotes.tsv", [["Иван Петров"], ["Павел Кравец"], ["Ольга Смирнова"], ["Юрий Волков"]]),
        ("spartak.tsv", [["Олег Рогов"]]),
        ("cp866.csv", [ORLOVA, ["Рогов"]]),
        ("koi8.csv", [["И. И. Иванов"], ["Ян"]]),
        ("mac.txt", [ORLOVA]),
        ("mrna.txt", [["А. Орлова"]]),
        ("marks.txt", [[]]),
    ],
)
def test_files_as_people_save_them(corefru, name, persons):
    status, output, errors = corefru("annotate", FILES / name)
    assert (status, errors, [names for _, names in found(output)]) == (0, "", persons)


def test_a_text_that_spills_into_the_next_cell_is_an_error(corefru):
    status, output, errors = corefru("annotate", FILES / "short-row.csv")
    assert (status, output) == (1, "") and "short-row.csv:2: " in errors and "do not fit the header" in errors


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_document():
    document = docx.Document()
    paragraph = document.add_paragraph("Суд оправдал Анну Ор")
    paragraph.add_run("лову.").bold = True
    document.add_table(1, 1).cell(0, 0).text = "Она плакала."
    return saved(document)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return saved(book)


TEXT = "Суд оправдал Анну Орлову.\nОна плакала.\n"
PAGE = """<!DOCTYPE html><html><head><meta charset="koi8-r"><title>Иван Котов</title><style>p {}</style>
<script>var who = "<p>Глеб Сомов</p>";</script></head><body><!-- Марк Ершов --><p>Суд оправдал
   <a href="/x">Анну</a>&#32;Орлову.<div hidden><p>Олег Рогов</p></div><p>Она <b>пла</b>кала.<br></body></html>"""
BOOK = """<?xml version="1.0" encoding="windows-1251"?>
<FictionBook xmlns="http://www.gribuser.ru/xml/fictionbook/2.0"><description><author>Иван Котов</author></description>
<body><section><p>Суд оправдал <emphasis>Анну Орлову</emphasis><a type="note">[1]</a>.</p><p>Она плакала.</p></section>
</body><body name="notes"><p>Примечание Глеба Сомова.</p></body><binary id="cover">AAAA</binary></FictionBook>"""
EPUB = {
    "META-INF/container.xml": '<container><rootfiles><rootfile full-path="OPS/book.opf"/></rootfiles></container>',
    "OPS/book.opf": """<package xmlns="http://www.idpf.org/2007/opf"><manifest><item id="b" href="a.xhtml"/>
        <item id="a" href="text/z%201.xhtml"/><item id="n" href="n.xhtml"/></manifest>
        <spine><itemref idref="a"/><itemref idref="b"/><itemref idref="n" linear="no"/></spine></package>""",
    "OPS/a.xhtml": '<html><head><title/><script src="a.js"/></head><body><p>Она плакала.</p></body></html>',
    "OPS/text/z 1.xhtml": "<html><body><p>Суд оправдал Анну Орлову.</p></body></html>",
    "OPS/n.xhtml": "<html><body><p>Глеб Сомов</p></body></html>",
}
ROW = {"id": 1, "text": TEXT}
SAMPLES = {
    "page.html": PAGE.encode(),
    "page.txt": PAGE.encode("utf-16"),
    "deep.html": ("<div>" * 5000 + "Суд оправдал Анну Орлову.<p>Она плакала.").encode(),
    "a.docx": word_document(),
    "a.xlsx": workbook(Лист=[["Выгрузка"], [], ["id", "Text"], [1, TEXT], [None, None]]),
    "a.fb2": BOOK.encode("cp1251"),
    "resaved.fb2": BOOK.encode("utf-8-sig"),
    "a.fb2.zip": zipped({"a.fb2": BOOK.encode("cp1251")}),
    "a.epub": zipped(EPUB),
    "array.json": json.dumps([ROW], indent=2, ensure_ascii=False).encode(),
    "strings.json": json.dumps([TEXT]).encode(),
    "object.json": json.dumps(ROW, indent=2).encode(),
    "a.jl": json.dumps(ROW).encode(),
    "feed.txt": json.dumps(ROW).encode(),
    "dump": json.dumps([ROW]).encode(),
    "a.csv": f'id,text\n1,"{TEXT}"\n'.encode(),
    "a.txt": TEXT.encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_its_text_plain_and_gzipped(texts_of, name):
    assert texts_of(name, SAMPLES[name]) == (0, [TEXT], "")
    assert texts_of(f"{name}.gz", gzip.compress(SAMPLES[name])) == (0, [TEXT], "")


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx", "a.fb2", "a.fb2.zip", "a.epub", "array.json"])
def test_a_file_cut_short_is_named(texts_of, name):
    for content in (SAMPLES[name][:-30], gzip.compress(SAMPLES[name])[:-30]):
        status, texts, errors = texts_of(name, content)
        assert (status, texts) == (1, []) and errors.startswith(f"corefru: {name}: ")


def test_offsets_point_into_the_saved_text(corefru, folder):
    (folder / "a.docx").write_bytes(SAMPLES["a.docx"])
    (mention,) = json.loads(corefru("annotate", "a.docx", "--save-text", "a.txt")[1])["persons"][0]["mentions"]
    assert (folder / "a.txt").read_text("utf-8")[mention["start"] : mention["end"]] == "Анну Орлову"


def test_tracked_changes_count_as_accepted(texts_of):
    body = """<p><r><t xml:space="preserve">Истец </t></r><del><r><delText>Котов</delText></r></del>
        <moveFrom><r><t>Сомов</t></r></moveFrom><ins><r><t>Салтыков</t><noBreakHyphen/><t>Щедрин</t></r></ins></p>"""
    members = {"word/document.xml": f"<document>{body}</document>", "word/footnotes.xml": "<a><p><t>Сноска</t></p></a>"}
    assert texts_of("a.docx", zipped(members))[1] == ["Истец Салтыков-Щедрин\nСноска\n"]


def test_every_sheet_is_read_or_named(texts_of):
    book = workbook(A=[["text"], [COURT]], B=[["итого", 2]], C=[["n", "text"], [1, COUPLE]], D=[])
    status, texts, errors = texts_of("a.xlsx", book)
    assert (status, texts) == (0, [COURT, COUPLE])
    assert errors.startswith("corefru: a.xlsx:B: warning: no header") and errors.count("\n") == 1


def test_an_external_entity_is_never_resolved(texts_of, folder):
    (folder / "own.txt").write_text("Private")
    doctype = f'<!DOCTYPE a [<!ENTITY own SYSTEM "{(folder / "own.txt").as_uri()}">]>'
    with zipfile.ZipFile(io.BytesIO(workbook(A=[["text"], ["HERE"]]))) as book:
        sheets = {name: book.read(name).decode() for name in book.namelist()}
    files = {
        "a.fb2": f"{doctype}<FictionBook><body><p>&own;</p></body></FictionBook>",
        "a.docx": zipped({"word/document.xml": f"{doctype}<a><p><t>&own;</t></p></a>"}),
        "a.epub": zipped(EPUB | {"OPS/a.xhtml": f"{doctype}<html><body><p>&own;</p></body></html>"}),
        "a.xlsx": zipped(
            {name: doctype + xml.replace("HERE", "&own;") if "HERE" in xml else xml for name, xml in sheets.items()}
        ),
    }
    for name, content in files.items():
        _, texts, errors = texts_of(name, content)
        assert (texts or errors) and "Private" not in f"{texts}{errors}"


def test_the_unpacked_size_is_limited(texts_of, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    padding = " " * 3_000_000
    files = {
        "a.docx": zipped({"word/document.xml": f"<a>{padding}</a>"}),
        "a.html.gz": gzip.compress(padding.encode()),
        "a.jsonl.gz": gzip.compress(padding.encode()),
    }
    for name, content in files.items():
        status, _, errors = texts_of(name, content)
        assert status == 1 and "unpacked, is over the limit" in errors


@pytest.mark.parametrize(("name", "row"), [("a.jsonl", '{{"text": "{}"}}\n'), ("a.tsv", "{}\n")])
def test_a_line_over_the_limit_is_skipped_in_pieces(texts_of, monkeypatch, name, row):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 100)
    monkeypatch.setattr(source, "_PIECE", 30)
    status, texts, errors = texts_of(name, "".join(map(row.format, ["text", "я" * 1000, COURT])))
    assert (status, texts[-1], errors.count("\n")) == (
        1,
        COURT,
        1,
    ) and f"{name}:2: the text is over the limit" in errors


@pytest.mark.parametrize("delimiter", ",;\t")
def test_what_a_spreadsheet_quotes_comes_back_whole(texts_of, delimiter):
    rng, scraps = random.Random(0), ['"', ",", ";", "\n", "\r\n", " ", " ", *COURT.split()]
    texts = ["Суд " + "".join(rng.choices(scraps, k=rng.randrange(12))) for _ in range(200)]
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(
        [("id", "text", "source"), *((i, text, "ТАСС") for i, text in enumerate(texts))]
    )
    assert texts_of("a.csv", table.getvalue()) == (0, texts, "")


@pytest.mark.parametrize("last", ['3,Монитор 27"', "3,Монитор"])
def test_an_unclosed_quotation_mark_costs_one_row(texts_of, last):
    status, texts, errors = texts_of("a.csv", f'id,text\n1,"Мы победим\n2,Суд идёт\n{last}\n')
    assert (status, texts) == (1, ["Суд идёт", last[2:]]) and "a.csv:2: a quotation mark" in errors


def test_a_row_with_too_few_cells_is_an_error(texts_of):
    status, texts, errors = texts_of("a.tsv", "id\ttext\tsource\n1\tСуд оправдал\nОрлову.\tТАСС\n2\tСуд идёт.\t\n")
    assert (status, texts, errors.count("2 cells under a header of 3")) == (1, ["Суд идёт."], 2)


def test_a_repeated_id_is_a_warning(texts_of):
    status, texts, errors = texts_of("a.csv", "id,text\n7,Суд\n8,Иск\n7,Дело\n", "--id-field", "id")
    assert (status, len(texts), errors) == (0, 3, "corefru: a.csv:4: warning: an earlier record also has the id '7'\n")
