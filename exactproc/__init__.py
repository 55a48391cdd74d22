"""Exact symbolic verification of hidden Markov models.

Every answer is true at every parameter value it is stated for, and what is not established is
called unknown.
"""

import functools
import os

from exactproc import hooks

__version__ = "0.1.0"


def __getattr__(name):
    """Loads a public name, or a subpackage, on first use. `__init__.pyi` lists the names."""
    from importlib import import_module
    from importlib.util import find_spec

    if name == "__all__":
        found = sorted(_homes())
    elif _homes().get(name, __name__) != __name__:
        found = getattr(import_module(_homes()[name]), name)
    elif name.isidentifier() and name[0] != "_" and find_spec(f"{__name__}.{name}"):
        found = import_module(f"{__name__}.{name}")
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__():
    return sorted({*globals(), *_homes()})


@functools.cache
def _homes():
    """For each public name, its module."""
    import ast

    stub = ast.parse(__loader__.get_data(os.path.join(__path__[0], "__init__.pyi")))
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    return {alias.name: node.module for node in imports for alias in node.names}


def _certificate(verdict):
    from exactproc.certificates import of_verdict

    return of_verdict(verdict)


def _rich_forms(result):
    from exactproc.render.notebook import rich_forms

    return rich_forms(result)


hooks.certificate, hooks.rich_forms = _certificate, _rich_forms
