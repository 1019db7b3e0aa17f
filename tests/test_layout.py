"""The layout that CONTRIBUTING.md describes is the one that the code has."""

import ast
import re
from importlib.util import resolve_name

from support import ROOT

PACKAGE = ROOT / "spacy_corefru"
LAYERS = re.findall(r"^\| `(\w+)(?:/|\.py)` \|", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.MULTILINE)
MODULES = {
    path.relative_to(PACKAGE): ast.parse(path.read_text("utf-8"))
    for path in PACKAGE.rglob("*.py")
    if path.parent != PACKAGE or not path.name.startswith("__")
}


def imports(path):
    """The modules that one imports, at the top or inside a function."""
    package = ".".join(("spacy_corefru", *path.parts[:-1]))
    for node in ast.walk(MODULES[path]):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def place(path):
    return LAYERS.index(path.parts[0].removesuffix(".py"))


def test_imports_point_up_the_list():
    ours = [(path, name) for path in MODULES for name in imports(path) if name.startswith("spacy_corefru.")]
    assert len(ours) > 500
    assert [(str(path), name) for path, name in ours if LAYERS.index(name.split(".")[1]) > place(path)] == []


def test_nothing_above_the_document_knows_of_spacy():
    above = [path for path in MODULES if place(path) < LAYERS.index("document")]
    assert above and [str(path) for path in above if any(name.split(".")[0] == "spacy" for name in imports(path))] == []


def test_public_functions_have_docstrings():
    def undocumented(body):
        for node in (node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name[0] != "_"):
            if isinstance(node, ast.ClassDef):
                yield from undocumented(node.body)
            elif not ast.get_docstring(node):
                yield node.name

    assert [(str(path), name) for path, module in MODULES.items() for name in undocumented(module.body)] == []
