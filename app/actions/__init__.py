"""The commands. Importing a module declares its commands, so every module here is imported."""

from importlib import import_module
from pkgutil import iter_modules


def declare_all() -> None:
    for module in iter_modules(__path__):
        import_module(f".{module.name}", __name__)
