"""The tools of each release. Only those that load, list or search libraries are modelled closely."""

import os
from collections.abc import Callable
from typing import Any

from fastmcp import Tool

from lcp import staging
from lcp.library import Libraries, Unresolved
from lcp.staging import IS_V2, OPTIONS

Json = dict[str, Any]


def _text(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "string")


def _replying(run: Callable[..., Json]) -> Callable[..., Json]:
    """As in lcp, a failure is an ordinary result."""

    def reply(**arguments: Any) -> Json:
        try:
            return run(**arguments)
        except Unresolved as error:
            return error.reply()

    return reply


def offered(libraries: Libraries) -> dict[str, Tool]:
    resolve, explore, search = map(_replying, (libraries.load, libraries.overview, libraries.search))
    symbols = _replying(libraries.symbols)

    if IS_V2:
        tools = {
            "resolve_library": Tool(resolve, _text("name"), _text("version")),
            "search": Tool(search, _text("query"), _text("library", "module", "kind") | {"limit": "integer"}),
            "get_symbol": Tool(symbols, {"ids": "array"}, _text("library")),
            "get_overview": Tool(explore, {}, _text("library")),
        }
    else:
        tools = {
            "resolve_library": Tool(resolve, _text("name")),
            "list_libraries": Tool(libraries.summaries),
            "get_usage_guide": Tool(lambda: {"first": "resolve_library"}),
            "get_manifest": Tool(explore, {}, _text("library")),
            "list_modules": Tool(explore, {}, _text("library")),
            "list_symbols": Tool(explore, {}, _text("module", "kind", "library")),
            "get_symbol": Tool(lambda symbol_id, **rest: symbols(ids=[symbol_id], **rest), _text("symbol_id"), _text("library")),
            "search_symbols": Tool(search, _text("query"), _text("fields", "library")),
            "get_class_members": Tool(explore, _text("class_id"), _text("library")),
            "explore_return_type": Tool(explore, _text("symbol_id"), _text("library")),
            "get_suggestions": Tool(explore, _text("task_description"), _text("library")),
        }
    if OPTIONS.ExtraTool:
        tools[OPTIONS.ExtraTool] = Tool(lambda: "done")
    if OPTIONS.TestTools:
        tools["test_bytes"] = Tool(lambda n: "x" * n, {"n": "integer"})
        tools["test_wait"] = Tool(lambda path: staging.wait_for(path) or "done", _text("path"))
        tools["test_exit"] = Tool(lambda code: os._exit(code), {"code": "integer"})
    return tools
