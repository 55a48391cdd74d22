"""exactproc with all its names loaded, so that no clock counts the import of one."""

import exactproc as xp
from exactproc import cli

for _name in xp.__all__:
    getattr(xp, _name)
for _name in cli.NAMES:
    cli.commands.get_command(None, _name)

__all__ = ["xp"]
