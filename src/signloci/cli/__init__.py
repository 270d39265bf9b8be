"""Argument handling and printing. Each module here adds its commands to the groups in `groups`.

Commands import the library inside their bodies, so that `signloci --help` starts at once.
"""

from importlib import import_module
from pkgutil import iter_modules

from signloci.cli.groups import main

__all__ = ["main"]

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
