"""Describes one package. 2.x runs this file in the scan interpreter, which has no lcp."""

from __future__ import annotations

import contextlib
import importlib
import importlib.metadata
import json
import pkgutil
import sys
from types import ModuleType
from typing import Any, Iterator


def installed_version(name: str) -> str | None:
    try:
        return importlib.metadata.version(name)
    except (importlib.metadata.PackageNotFoundError, ValueError):
        return None


def _modules(module: ModuleType) -> Iterator[ModuleType]:
    yield module
    for found in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if found.name not in ("__main__", "tests"):
            with contextlib.suppress(Exception):
                yield from _modules(importlib.import_module(f"{module.__name__}.{found.name}"))


def _symbol(module: str, name: str, value: object) -> dict[str, str]:
    kind = "module" if not name else "class" if isinstance(value, type) else "function" if callable(value) else "constant"
    return {"module": module, "kind": kind, "import": f"from {module} import {name}" if name else f"import {module}"}


def describe(name: str) -> dict[str, Any]:
    symbols = {}
    for module in _modules(importlib.import_module(name)):
        for member, value in [("", module), *vars(module).items()]:
            if not member.startswith("_"):
                symbols[f"{module.__name__}:{member}"] = _symbol(module.__name__, member, value)
    library = {"name": name, "version": installed_version(name) or "0.0.0", "language": "python"}
    return {"manifest": {"library": library}, "symbols": symbols}


if __name__ == "__main__":
    try:
        with contextlib.redirect_stdout(sys.stderr):
            document = describe(sys.argv[1])
    except BaseException as error:
        print(json.dumps({"type": type(error).__name__, "message": str(error)}), file=sys.stderr)
        sys.exit(3 if isinstance(error, ImportError) else 4)
    print(json.dumps(document))
