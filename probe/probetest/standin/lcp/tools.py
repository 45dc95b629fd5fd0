"""The tools of each release. Only those that load or list libraries are modelled closely."""

import os
from typing import Any

from fastmcp import Tool

from lcp import staging
from lcp.library import Libraries, Unresolved
from lcp.staging import IS_V2, OPTIONS

Json = dict[str, Any]


def _text(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "string")


def offered(libraries: Libraries) -> dict[str, Tool]:
    def resolve(name: str, version: str | None = None) -> Json:
        try:
            return libraries.load(name, version)
        except Unresolved as error:
            return error.reply()

    def explore(library: str | None = None, **_: Any) -> Json:
        try:
            return libraries.overview(library)
        except Unresolved as error:
            return error.reply()

    if IS_V2:
        tools = {
            "resolve_library": Tool(resolve, _text("name"), _text("version")),
            "search": Tool(explore, _text("query"), _text("library", "module", "kind") | {"limit": "integer"}),
            "get_symbol": Tool(explore, {"ids": "array"}, _text("library")),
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
            "get_symbol": Tool(explore, _text("symbol_id"), _text("library")),
            "search_symbols": Tool(explore, _text("query"), _text("fields", "library")),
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
