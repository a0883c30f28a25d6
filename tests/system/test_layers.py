"""The way from an upload to a page runs in one direction."""

import ast
import re
import sys
import tomllib
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
ENGINE = ROOT / "engine" / "crosstopic"
APP = ROOT / "app" / "crosstopic_app"

# A part imports only from itself and from the lines above it.
LAYERS = [
    "errors progress ordering simd",
    "faults memory parallel corpus cluster",
    "bundle tasks",
    "estimator",
    "readers",
    "text samples",
    "download",
    "lda",
    "mtm apm",
    "evaluation",
    "analysis",
    "figures",
    "report store",
    "workflow",
    "jobs",
]
LEVEL = {part: level for level, line in enumerate(LAYERS) for part in line.split()}


@cache
def imports(path):
    """The dotted names that a file imports when it runs, inside functions too."""

    def visit(node):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            return
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        for child in ast.iter_child_nodes(node):
            yield from visit(child)

    return set(visit(ast.parse(path.read_text(encoding="utf-8"))))


def test_the_engine_imports_only_from_layers_above():
    wrong = []
    for path in set(ENGINE.rglob("*.py")) - {ENGINE / "__init__.py"}:
        part = path.relative_to(ENGINE).parts[0].removesuffix(".py")
        assert part in LEVEL, f"Give {part} a place in LAYERS"
        for name in imports(path):
            package, other = [*name.split("."), ""][:2]
            too_high = package == "crosstopic" and other != part and LEVEL.get(other, -1) >= LEVEL[part]
            if too_high or package in ("streamlit", "crosstopic_app"):
                wrong.append(f"{path.relative_to(ENGINE)} imports {name}")
    assert not wrong


def test_nothing_imports_a_page_or_pickle():
    for path in [*ENGINE.rglob("*.py"), *APP.rglob("*.py")]:
        assert not [name for name in imports(path) if name.startswith(("crosstopic_app.views", "pickle"))], path


def test_every_imported_library_is_a_declared_dependency():
    def plain(name):
        return re.sub("[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = set(map(plain, project["dependencies"] + project["optional-dependencies"]["dask"]))
    declared.add("llvmlite")  # numba pins it
    used = {name.split(".")[0] for path in [*ENGINE.rglob("*.py"), *APP.rglob("*.py")] for name in imports(path)}
    foreign = used - set(sys.stdlib_module_names) - {"crosstopic", "crosstopic_app"}
    providers = packages_distributions()
    assert not {name for name in foreign if not declared & set(map(plain, providers.get(name, [name])))}
