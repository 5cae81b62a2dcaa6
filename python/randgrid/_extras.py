"""The packages that only some functions need."""

import importlib
from typing import Any


def needed(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        message = f"this needs {package}: pip install {package}, or randgrid's extra [{extra}]"
        raise ImportError(message) from error
