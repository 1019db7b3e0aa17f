"""A few generated stories, written in the format of each corpus."""

import json
import re
from itertools import product

import numpy as np
import spacy

from spacy_corefru.training.corpora.sources import CORPORA, Source

SPLITS = ("train", "dev", "test")
FOLDERS = {"factrueval": "devset/", "runormas": "train_new/named/"}
PEOPLE = [("Олег", "Рогов", "Глеб", "Котов"), ("Иван", "Сомов", "Марк", "Ершов"), ("Антон", "Зуев", "Борис", "Дёмин")]
QUOTED = "Цех готов"


def story(people):
    """The text, its names as (start, end, person), and the chain of its pronoun."""
    a, b, c, d = people
    text = f"{a} {b} открыл завод . Он нанял рабочих . {c} {d} уехал . {b} остался . {d} вернулся ."
    text += f"\n— {QUOTED} , — сказал {b} ."
    names = [(*match.span(), int(d in match.group())) for match in re.finditer(f"{a} {b}|{c} {d}|{b}|{d}", text)]
    pronoun = text.index("Он ")
    return text, names, [names[0][:2], (pronoun, pronoun + 2)]


def factrueval_files(name, people):
    text, names, _ = story(people)
    tokens = list(re.finditer(r"\S+", text))
    spans, objects = [], []
    for i, (start, end, _) in enumerate(names):
        inside = [str(n) for n, token in enumerate(tokens) if start <= token.start() < end]
        spans.append(f"s{i} surname {start} {end - start} {inside[0]} {len(inside)}  # {' '.join(inside)}")
        objects.append(f"m{i} Person s{i} # name")
    members = [" ".join(f"m{i}" for i, own in enumerate(names) if own[2] == person) for person in (0, 1)]
    return {
        f"{name}.txt": text,
        f"{name}.tokens": "\n".join(
            f"{n} {token.start()} {len(token[0])} {token[0]}" for n, token in enumerate(tokens)
        ),
        f"{name}.spans": "\n".join(spans),
        f"{name}.objects": "\n".join(objects),
        f"{name}.coref": "\n\n".join(
            f"e{p} {members[p]}\nfirstname {people[2 * p]}\nlastname {people[2 * p + 1]}" for p in (0, 1)
        ),
    }


def files(corpus, name, people):
    text, names, chain = story(people)
    if corpus in ("taiga", "name_lists"):
        return {}
    if corpus == "factrueval":
        return factrueval_files(name, people)
    brat = [
        f"T{i}\tPERSON {s} {e}\t{text[s:e]}\nN{i}\tReference T{i} Wikidata:Q{p}\t" for i, (s, e, p) in enumerate(names)
    ]
    tei = text
    for start, end, person in reversed(names):
        tei = f'{tei[:start]}<persName ref="#{person}"><surname>{tei[start:end]}</surname></persName>{tei[end:]}'
    tei = tei.replace(QUOTED, f'</p><p>— <said who="#0">{QUOTED}</said>').replace("\n— </p>", "</p>")
    contents = {
        "nerel": [text, "\n".join(brat)],
        "rucoco": [json.dumps({"text": text, "entities": [chain], "includes": [[]]})],
        "rucor": [text],
        "dostoevsky": [f"<TEI><body><p>{tei}</p></body></TEI>"],
        "fiction": [text],
        "telegram": [json.dumps([{"text": text}, {"text": ""}])],
        "runormas": [text, "\n".join(f"{s} {e}" for s, e, _ in names), "\n".join(text[s:e] for s, e, _ in names)],
    }
    return dict(zip(CORPORA[corpus].files(name), contents[corpus], strict=True))


def write(corpora, lists):
    lists.mkdir(parents=True, exist_ok=True)
    documents = {f"{split}{i}": people for split in SPLITS for i, people in enumerate(PEOPLE)}
    for corpus, (name, people) in product(CORPORA, documents.items()):
        for relative, content in files(corpus, FOLDERS.get(corpus, "") + name, people).items():
            (corpora / corpus / relative).parent.mkdir(parents=True, exist_ok=True)
            (corpora / corpus / relative).write_text(content, "utf-8")
    write_taiga(corpora / "taiga", documents)
    groups = [
        f"{name}\t{name}\t{start}\t{end - start}"
        for name, people in documents.items()
        for start, end in story(people)[2]
    ]
    (corpora / "rucor" / "Groups.txt").write_text("\n".join(["doc_id\tchain_id\tshift\tlength", *groups]))
    (corpora / "rucor" / "Documents.txt").write_text(
        "\n".join(["doc_id\tpath", *(f"{name}\t{name}" for name in documents)])
    )
    for corpus, split in product(CORPORA, SPLITS):
        names = (FOLDERS.get(corpus, "") + name for name in documents if name.startswith(split))
        (lists / f"{corpus}.{split}.txt").write_text("\n".join(names))
    (corpora / "name_lists").mkdir(exist_ok=True)
    (corpora / "name_lists" / "firstnames.gender.tsv").write_text("lemma\tgender\nДАМИР\tмр\nСАША\tмр-жр\n", "utf-8")
    for split in SPLITS:
        (lists / f"name_lists.{split}.txt").write_text("firstnames.gender")
    write_labels(lists.parent / "labels", documents)
    checksums = {corpus: Source(corpus, corpora / corpus, lists).checksum() for corpus in CORPORA}
    (lists / "checksums.json").write_text(json.dumps(checksums))


def write_taiga(folder, documents):
    sentences = [
        f"# genre = {name}\n"
        f"1\t{first}\t_\tPROPN\t_\tGender=Masc|NameType=Giv\t3\tnsubj\t_\t_\n"
        f"2\t{last}\t_\tPROPN\t_\tGender=Masc|NameType=Sur\t1\tflat:name\t_\t_\n"
        "3\tспит\t_\tVERB\t_\t_\t0\troot\t_\tSpaceAfter=No\n"
        "4\t.\t_\tPUNCT\t_\t_\t3\tpunct\t_\t_\n\n"
        for name, (first, last, *_) in documents.items()
    ]
    folder.mkdir(exist_ok=True)
    (folder / CORPORA["taiga"].landmark).write_text("".join(sentences), "utf-8")


def write_labels(folder, documents):
    folder.mkdir(exist_ok=True)
    for corpus, split in product(("fiction", "rucoco"), SPLITS):
        rows = [
            {
                "document": name,
                "names": [[start, end, f"P{person}"] for start, end, person in story(people)[1]],
                "speeches": [[story(people)[0].index(QUOTED), "P0", ""]],
                "references": [],
            }
            for name, people in documents.items()
            if name.startswith(split)
        ]
        (folder / f"{corpus}.{split}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for split in SPLITS:
        (folder / f"telegram.{split}.jsonl").write_text(json.dumps({"post": 0, "chains": [story(PEOPLE[0])[2]]}))
    (folder / "scenes.groups.txt").write_text("# Texts\n[Гости|A] ждали. [Они|A] ушли.", "utf-8")
    (folder / "scenes.chains.txt").write_text("# Texts\n[Олег|A] ждал [Анну|B]. [Они|A+B] ушли.", "utf-8")
    (folder / "chat.train.txt").write_text("# Messages\nспроси у ⟦Олега⟧\nНичоси, дождь\n", "utf-8")
    (folder / "fiction.casts.txt").write_text("train train0\nОлег Рогов; Глеб Котов\n", "utf-8")
    for kind in ("speech", "pronouns"):
        (folder / f"scenes.{kind}.txt").write_text(
            "{A}Олег ждал {B}Анну.\n— {A>B}Ты где? — спросил {A}он.\n— {B>A}Иду.", "utf-8"
        )


def write_teacher(path):
    """A stand-in with entities and vectors."""
    teacher, rng = spacy.blank("ru"), np.random.default_rng(0)
    patterns = [{"label": "PER", "pattern": name} for a, b, c, d in PEOPLE for name in (f"{a} {b}", f"{c} {d}", b, d)]
    teacher.add_pipe("entity_ruler").add_patterns(patterns)
    for word in story(PEOPLE[0])[0].lower().split():
        teacher.vocab.set_vector(word, rng.normal(size=16).astype("float32"))
    teacher.to_disk(path)
