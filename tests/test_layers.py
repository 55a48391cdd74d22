"""Imports point down the layers, and heavy libraries stay where they belong."""

import ast
import re
import subprocess
import sys
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import exactproc

PACKAGE = Path(exactproc.__file__).parent
LAYERS = [
    "errors",
    "hooks",
    "guards",
    "progress",
    "algebra",
    "models",
    "theory",
    "numerics",
    "catalog",
    "certificates",
    "jobs",
    "formats",
    "claims",
    "render",
    "testing",
    "cli",
    "__main__",
]


@cache
def imports():
    return list(_imports())


def _imports():
    """(layer, file, imported module) for every import outside the package's front door."""
    for path in PACKAGE.rglob("*.py"):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if layer == "__init__":
                break
            if isinstance(node, ast.Import):
                yield from ((layer, path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                package = (
                    path.relative_to(PACKAGE.parent).parts[: -node.level] if node.level else ()
                )
                source = ".".join([*package, *filter(None, [node.module])])
                yield from ((layer, path.name, f"{source}.{alias.name}") for alias in node.names)


def test_imports_point_down():
    upward = [
        (layer, file, module)
        for layer, file, module in imports()
        if layer != "checker"
        and (target := [*module.split("."), ""][1]) in LAYERS
        and module.startswith("exactproc.")
        and LAYERS.index(target) > LAYERS.index(layer)
    ]
    assert upward == []


def test_only_algebra_imports_flint_and_z3():
    users = {layer for layer, _, module in imports() if module.split(".")[0] in ("flint", "z3")}
    assert users == {"algebra"}


def test_the_checker_stands_apart():
    modules = {module for layer, _, module in imports() if layer == "checker"}
    outside = {m.split(".")[0] for m in modules if not m.startswith("exactproc.checker.")}
    assert outside - sys.stdlib_module_names == set()


def test_heavy_libraries_wait_for_their_first_use():
    loaded = output_of("import sys; from exactproc import *; print(*sys.modules)")
    assert not {"sympy", "z3", "numpy", "matplotlib", "yaml", "rich"} & set(loaded)


def output_of(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    return done.stdout.decode().split()


def test_the_front_door_and_the_command_load_nothing_ahead_of_its_use():
    loaded = output_of("import sys, exactproc.cli; print(*sys.modules)")
    assert "flint" not in loaded and "exactproc.cli" in loaded


def test_a_result_is_whole_whatever_was_imported_first():
    program = """
from exactproc.algebra.proving import prove
verdict = prove("p**2", ">=", 0)
print(bool(verdict.certificate), *verdict._repr_mimebundle_())"""
    assert output_of(program) == ["True", "text/markdown"]


def test_the_front_door_lists_its_names_and_refuses_others():
    assert {"HMM", "catalog", "entropy_rate"} <= set(exactproc.__all__) <= set(dir(exactproc))
    assert not any(hasattr(exactproc, name) for name in ("entropy_rates", "a.b", "__main__", ""))


def dependencies():
    """(importer, imported) for each import between the package's modules, as tuples of names."""
    modules = {
        path: path.relative_to(PACKAGE.parent).with_suffix("").parts
        for path in PACKAGE.rglob("*.py")
    }
    known = set(modules.values())
    for path, importer in modules.items():
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                start = importer[: -node.level] if getattr(node, "level", 0) else ()
                start += tuple(filter(None, (getattr(node, "module", None) or "").split(".")))
                for alias in node.names:
                    name = (*start, *alias.name.split("."))
                    choices = (name, (*name, "__init__"), start, (*start, "__init__"))
                    if imported := next((c for c in choices if c in known), None):
                        yield importer, imported


def cycle(edges):
    """A cycle among the members of one package, each folder counting as one member."""
    sorter = TopologicalSorter()
    for a, b in edges:
        if a != b:
            depth = next(i for i, (x, y) in enumerate(zip(a, b)) if x != y) + 1
            sorter.add(".".join(a[:depth]), ".".join(b[:depth]))
    try:
        sorter.prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_no_modules_or_folders_import_each_other():
    edges = set(dependencies())
    assert cycle(edges) is None
    lazy = (
        ("exactproc", "algebra", "geometry", "search"),
        ("exactproc", "algebra", "geometry", "nlsat"),
    )
    assert lazy in edges and cycle(edges | {lazy[::-1]})
    # No module of geometry is imported by this one, but its folder would be in a cycle.
    assert cycle(edges | {(lazy[1], ("exactproc", "algebra", "printing", "letters"))})


def test_no_import_is_hidden_from_that_test():
    by_name = re.compile(r"import_module|__import__|sys\.modules(\[|\.get\()f?.exactproc")
    files = {p for p in PACKAGE.rglob("*.py") if by_name.search(p.read_text(encoding="utf-8"))}
    assert {path.relative_to(PACKAGE).as_posix() for path in files} <= {
        "theory/measures/lookup.py",  # finds the measures beside it, and none of them imports it
    }
