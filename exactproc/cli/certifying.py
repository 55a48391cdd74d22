"""The folder that --certificates fills."""

import re
from pathlib import Path
from typing import Any

from exactproc import certificates
from exactproc.cli.statuses import EXPECTED, FALSE, UNDECIDED, complain, worst
from exactproc.formats.files import require_writable
from exactproc.jobs.tasks import Failure


class Folder:
    """Made before any work, so that a bad name is refused at once."""

    def __init__(self, name: str):
        self.path = Path(name)
        self.path.mkdir(parents=True, exist_ok=True)
        require_writable(self.path / "certificate.json")
        self.status = EXPECTED
        """The exit status that failed certificates call for."""
        self._taken: set[str] = set()

    def write(self, outcome: Any, *words: object) -> str | None:
        """The file named after the words, or None if the outcome is no certificate."""
        stem = "-".join(re.sub(r"\W+", "_", str(word))[:80] for word in words)
        if isinstance(outcome, Failure):
            complain(f"no certificate {stem}: {outcome.reason}")
            # A certificate that fails for any reason but its cost puts the result in doubt.
            found = UNDECIDED if outcome.undecided else FALSE
            self.status = worst([self.status, found])
        if not isinstance(outcome, dict):
            return None
        while stem.casefold() in self._taken:  # claim files of one name in two folders
            stem += "_"
        self._taken.add(stem.casefold())
        certificates.write(outcome, path := self.path / f"{stem}.json")
        return str(path)


def folder(given: dict[str, Any]) -> Folder | None:
    """The folder, if one was asked for."""
    return None if given["certificates"] is None else Folder(given["certificates"])
