"""Runs first in the lcp server and in each scan, and keeps the project's files out of their reach.

A module of the project is found last, and only if lcp asks for it by name, the
project's own code imports it, or a distribution of that name is installed.
"""

from __future__ import annotations

import gc
import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import FrameType, ModuleType


def _folders(variable: str) -> list[str]:
    return [os.path.realpath(folder) for folder in os.environ.get(variable, "").split(os.pathsep) if folder]


def _scanned_name() -> str:
    """The library that this process scans: lcp 2 runs `python -c CODE NAME`."""
    is_scan = sys.argv[0] == "-c" and len(sys.argv) == 2 and all(map(str.isidentifier, sys.argv[1].split(".")))
    return sys.argv[1] if is_scan else ""


def _in_worktree(path: str) -> str:
    """A worktree may borrow its main checkout's environment, whose editable installs point at that checkout."""
    real = os.path.realpath(path) + os.sep if WORKTREE else ""
    if not WORKTREE or real.startswith(tuple(os.path.realpath(folder) + os.sep for folder in (WORKTREE[1], sys.prefix))):
        return path
    main, worktree = WORKTREE
    return os.path.normpath(worktree + real[len(main) :]) if real.startswith(main + os.sep) else path


WORKTREE: list[str] = _folders("LCP_CONFIGURE_WORKTREE")  # the main checkout and this one
sys.path[:] = map(_in_worktree, sys.path)
HERE: str = os.path.dirname(os.path.abspath(__file__))
WORK_DIR: str = os.path.realpath(os.path.join(HERE, "empty"))
PROJECT: list[str] = _folders("LCP_CONFIGURE_PROJECT")
# An editable install may have put one of the project's folders on the path.
SOURCES: list[str] = _folders("LCP_CONFIGURE_SOURCES") + [f for f in map(os.path.realpath, sys.path) if f in PROJECT]
SCAN_PREFIX: list[str] = _folders("LCP_CONFIGURE_SCAN_PREFIX")
SCANNED: str = _scanned_name()
WRONG_PYTHON: str = "this is not the scan interpreter" if SCAN_PREFIX and SCAN_PREFIX != [os.path.realpath(sys.prefix)] else ""
PATH_HOOKS: list = list(sys.path_hooks)
IMPORT_MODULE = importlib.import_module


class HiddenFolder:
    """The path entry finder of a folder that offers no module, however it gets onto sys.path."""

    def __init__(self, entry: str) -> None:
        if os.path.realpath(entry) not in (*PROJECT, WORK_DIR):
            raise ImportError(entry)

    def find_spec(self, name: str, target: object = None) -> None:
        return None


class ProjectFinder:
    """Finds the project's own modules, after everything that is installed."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = next(filter(None, (_spec_in(source, name) for source in SOURCES)), None)
        if spec is None or not (_is_wanted(name, sys._getframe(1)) or _is_distribution(name)):
            return None
        return spec


class WorktreeFinder:
    """Moves to this worktree what an editable install's own import hook finds in the main checkout."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        others = (finder for finder in sys.meta_path if not isinstance(finder, (WorktreeFinder, ProjectFinder, ScanWatcher)))
        spec = next(filter(None, (finder.find_spec(name, path) for finder in others)), None)
        if spec and not spec.origin and isinstance(spec.submodule_search_locations, list):
            spec.submodule_search_locations[:] = map(_in_worktree, spec.submodule_search_locations)
        if not (spec and spec.origin and spec.has_location) or _in_worktree(spec.origin) == spec.origin:
            return spec
        if not os.path.exists(_in_worktree(spec.origin)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        from importlib.util import spec_from_file_location

        return spec_from_file_location(name, _in_worktree(spec.origin))


class ScanWatcher:
    """Prepares a server for its first scan in its own process. It finds no module."""

    started: bool = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if not self.started and _is_asked_by_lcp(sys._getframe(1)):
            if WRONG_PYTHON:
                raise RuntimeError(WRONG_PYTHON)
            self.started = True
            sys.stdin = ServerStdin(sys.stdin)  # type: ignore[assignment]
            _prepare_scan()


class ServerStdin:
    """The client's requests for the server, and an empty file for a library that is being scanned."""

    def __init__(self, requests: object) -> None:
        self._requests, self._empty = requests, open(os.devnull)

    def __getattr__(self, name: str) -> object:
        frame: FrameType | None = sys._getframe(1)
        while frame and not _is_asked_by_lcp(frame):
            frame = frame.f_back
        return getattr(self._empty if frame else self._requests, name)

    def __iter__(self) -> object:
        return self.__getattr__("__iter__")()  # type: ignore[operator]


def import_module(name: str, package: str | None = None) -> ModuleType:
    """A library that exits as lcp 1 imports it would leave a server that neither answers nor ends."""
    try:
        return IMPORT_MODULE(name, package)
    except SystemExit as stop:
        if SCANNED or _package_of(sys._getframe(1)) != "lcp":
            raise
        raise ImportError(f"{name} exits as it is imported: {stop.code}") from stop


def _prepare_scan() -> None:
    sys.dont_write_bytecode = True  # bytecode can outlive an edit that was made within the same second
    if os.path.isdir(WORK_DIR):
        os.chdir(WORK_DIR)


def _spec_in(source: str, name: str) -> ModuleSpec | None:
    *parents, _ = name.split(".")
    parent = sys.modules.get(".".join(parents))
    if getattr(parent, "__file__", None):  # only a namespace package has portions in several folders
        return None
    for hook in PATH_HOOKS:
        try:
            spec = hook(os.path.join(source, *parents)).find_spec(name)
        except ImportError:
            continue
        return spec if spec and (spec.loader or _holds_code(spec.submodule_search_locations[0])) else None
    return None


def _holds_code(folder: str) -> bool:
    return any(file.endswith(".py") for _, _, files in os.walk(folder) for file in files)


def _is_wanted(name: str, frame: FrameType | None) -> bool:
    if (SCANNED + ".").startswith(name + "."):
        return True
    if _is_asked_by_lcp(frame):
        return True
    while frame:
        package = _package_of(frame)
        if package and frame.f_code.co_filename.startswith(tuple(os.path.join(source, package) for source in SOURCES)):
            return True
        frame = frame.f_back
    return False


def _is_asked_by_lcp(frame: FrameType | None) -> bool:
    """Whether the import that this frame runs is the start of a scan in the server's own process, as in lcp 1."""
    while frame and (frame.f_code.co_filename.startswith("<frozen importlib") or frame.f_code is IMPORT_MODULE.__code__):
        frame = frame.f_back
    return bool(frame and frame.f_code.co_name == "import_module" and _package_of(frame.f_back) == "lcp")


def _package_of(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__", "")).partition(".")[0] if frame else ""


def _is_distribution(name: str) -> bool:
    from importlib.metadata import distributions

    sites = [entry for entry in sys.path if entry.endswith("-packages")]  # not metadata that came with the project
    return any(True for _ in distributions(name=name, path=sites))


def _prepare_scan_process() -> None:
    if WRONG_PYTHON:
        os.write(2, WRONG_PYTHON.encode())
        os._exit(4)
    _prepare_scan()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # it is inherited from the server
    # The programs that a library starts get no hook.
    rest = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if os.path.abspath(entry) != HERE]
    os.environ["PYTHONPATH"] = os.pathsep.join(rest)
    if os.environ.get("LCP_CONFIGURE_NO_USER_SITE"):
        sys.path[:] = [entry for entry in sys.path if entry != getattr(sys.modules.get("site"), "USER_SITE", None)]


def _collect_garbage_less_often() -> None:
    """Imports and manifests are objects that stay, and looking through them takes a third of lcp's time."""
    if hasattr(gc, "set_threshold"):  # PyPy has none
        gc.set_threshold(300_000, 30, 30)


def _run_next_sitecustomize() -> None:
    if PathFinder.find_spec("sitecustomize"):
        del sys.modules["sitecustomize"]
        __import__("sitecustomize")


sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
sys.path_hooks.insert(0, HiddenFolder)
sys.path_importer_cache.clear()
importlib.import_module = import_module
sys.meta_path.append(ProjectFinder())
if WORKTREE:
    sys.meta_path.insert(0, WorktreeFinder())
if SCANNED:
    _prepare_scan_process()
else:
    sys.meta_path.insert(0, ScanWatcher())
_collect_garbage_less_often()
_run_next_sitecustomize()
