"""How notebooks ask for a result's picture. `render.notebook` says how each looks."""

from typing import Any

from exactproc import hooks


class Displayed:
    """A result that Jupyter shows as more than text."""

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> dict[str, str]:
        return hooks.rich_forms(self)
