"""Forecastle's entry points: Dagster's definitions, the command line, and this Python API.

The API is listed in `__init__.pyi`. Each name is imported when it is first used, so that `verify`
and `--help` load no Dagster.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
