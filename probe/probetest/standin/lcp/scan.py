"""Runs the scanner, here or in a child, and words its failures as lcp does."""

import json
import subprocess
import sys
from typing import Any

from lcp import scanner

# With -c, the working directory comes first on the child's path.
BOOTSTRAP = f"import argparse, datetime, inspect, string, tempfile; exec(open({scanner.__file__!r}, 'rb').read())"


class ScanFailed(Exception):
    pass


def scan(name: str, scan_mode: str = "inprocess", scan_python: str | None = None, scan_timeout: float = 0) -> dict[str, Any]:
    if scan_mode == "inprocess":
        return _in_process(name)
    return _in_child(name, scan_python or sys.executable, scan_timeout)


def _in_process(name: str) -> dict[str, Any]:
    try:
        return scanner.describe(name)
    except Exception as error:
        if version := scanner.installed_version(name):
            detail = f"{type(error).__name__}: {error}"
            raise ScanFailed(f"'{name}' is installed (version {version}) in this environment but the scan failed: {detail}")
        raise ScanFailed(f"'{name}' is not importable by the Python interpreter running lcp ({sys.executable}).")
    finally:
        sys.stdout.flush()


def _in_child(name: str, python: str, timeout: float) -> dict[str, Any]:
    try:  # As in lcp, the child inherits stdin.
        child = subprocess.run([python, "-c", BOOTSTRAP, name], capture_output=True, timeout=timeout)
    except FileNotFoundError:
        raise ScanFailed(f"scan interpreter not found: {python}")
    except OSError as error:
        raise ScanFailed(f"could not spawn the scan subprocess: {error}")
    except subprocess.TimeoutExpired:
        raise ScanFailed(f"the scan of '{name}' timed out after {timeout:g}s")
    if child.returncode == 3:
        raise ScanFailed(f"'{name}' is not importable by the scan interpreter ({python}).")
    if child.returncode:
        detail = child.stderr.decode(errors="replace").strip()[-500:]
        raise ScanFailed(f"the scan of '{name}' failed (exit code {child.returncode}, interpreter: {python}): {detail}")
    try:
        return json.loads(child.stdout)
    except ValueError:
        raise ScanFailed(f"the scan of '{name}' produced invalid scan data")
