"""The two things that a result asks of a layer above its own.

The package's `__init__.py` sets them. Python runs that before any other module of the package, so
they do not depend on what has been imported.
"""

from collections.abc import Callable
from typing import Any

certificate: Callable[[Any], dict[str, Any] | None]
"""That of a verdict, if its kind has one."""

rich_forms: Callable[[object], dict[str, str]]
"""Ways to show a result besides its `repr`, by MIME type."""
