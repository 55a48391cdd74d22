"""Exact symbolic verification of hidden Markov models.

Every answer is true at every parameter value it is stated for, and what is not established is
called unknown.
"""

from typing import TYPE_CHECKING

import lazy_loader

from exactproc import hooks

if TYPE_CHECKING:
    from exactproc.algebra.verdicts import Verdict
    from exactproc.certificates.bundles import Data

__version__ = "0.1.0"

__getattr__, __dir__, _names = lazy_loader.attach_stub(__name__, __file__)
__all__ = [name for name in _names if name not in ("claims", "errors", "formats")]


def _certificate(verdict: "Verdict") -> "Data | None":
    from exactproc.certificates import of_verdict

    return of_verdict(verdict)


def _rich_forms(result: object) -> dict[str, str]:
    from exactproc.render.notebook import rich_forms

    return rich_forms(result)


hooks.certificate, hooks.rich_forms = _certificate, _rich_forms
