"""Newline-delimited JSON-RPC on stdio, as FastMCP 3.1 (the legacy era) or FastMCP 4 (both eras)."""

import json
import os
import sys
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

from fastmcp import envelope

Json = dict[str, Any]

LEGACY_VERSIONS = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
MODERN_VERSION = "2026-07-28"
META = "io.modelcontextprotocol/"
CAPABILITIES = {
    "experimental": {},
    "prompts": {"listChanged": False},
    "resources": {"subscribe": False, "listChanged": False},
    "tools": {"listChanged": True},
    "extensions": {META + "ui": {}},
}
EMPTY_LISTS = {"prompts/list": "prompts", "resources/list": "resources", "resources/templates/list": "resourceTemplates"}


def _encode(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def _error(code: int, message: str, data: Any = "") -> Json:
    return {"error": {"code": code, "message": message, "data": data}}


def _failed_call(text: str) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": True}


def _modern_version(request: Json) -> Any:
    meta = (request.get("params") or {}).get("_meta")
    return meta.get(META + "protocolVersion") if isinstance(meta, dict) else None


def _unsupported(asked: Any) -> Json:
    return _error(-32022, "Unsupported protocol version", {"supported": [MODERN_VERSION], "requested": asked})


INVALID = _error(-32602, "Invalid request parameters")


class Tool(NamedTuple):
    run: Callable[..., Any]
    required: dict[str, str] = {}  # JSON type by argument name
    optional: dict[str, str] = {}

    def describe(self, name: str) -> Json:
        properties = {key: {"type": kind} for key, kind in (self.required | self.optional).items()}
        schema = {"additionalProperties": False, "properties": properties, "type": "object"}
        if self.required:
            schema["required"] = list(self.required)
        return {"name": name, "description": f"A stand-in for {name}.", "inputSchema": schema}

    def call(self, name: str, arguments: Json) -> Json:
        if not self.required.keys() <= arguments.keys() <= (self.required | self.optional).keys():
            return _failed_call(f"1 validation error for call[{name}]")
        try:
            value = self.run(**arguments)
        except Exception as error:
            return _failed_call(f"Error calling tool '{name}': {error}")
        if isinstance(value, str):
            return {"content": [{"type": "text", "text": value}], "isError": False}
        return {
            "content": [{"type": "text", "text": _encode(value)}] if value else [],
            "structuredContent": value if isinstance(value, dict) else {"result": value},
            "isError": False,
        }


class FastMCP:
    def __init__(self, name: str, instructions: str, tools: dict[str, Tool], offers_modern: bool) -> None:
        self.info = {"name": name, "version": "4.0.0" if offers_modern else "3.1.0"}
        self.greeting = {"capabilities": CAPABILITIES} | ({"instructions": instructions} if instructions else {})
        self.tools = tools
        self.offers_modern = offers_modern
        self.is_modern: bool | None = None  # fixed by the first request, even one that fails
        self.version = ""  # set by initialize
        self.running: list[int | str] = []  # the ids of tool calls
        self.writing = threading.Lock()

    def run(self, on_message: Callable[[str], None]) -> None:
        """Serve until stdin closes. Calls still in flight then are dropped."""
        print(f"+-- FastMCP {self.info['version']} (stand-in) --+", file=sys.stderr)
        print(f"Starting MCP server '{self.info['name']}' with transport 'stdio'", file=sys.stderr)
        for raw in sys.stdin.buffer:
            on_message(raw.decode(errors="replace").removesuffix("\n"))
            for line in raw.splitlines():  # a carriage return ends a line too
                self._receive(line.decode(errors="replace"))

    def _receive(self, line: str) -> None:
        message = envelope.parse(line)
        if message is None:
            return
        if message["method"] == "notifications/cancelled" and "id" not in message:
            self._cancel((message.get("params") or {}).get("requestId"))
        elif type(message.get("id")) not in (int, str):  # any other id makes it a notification
            return
        else:
            self._dispatch(message)

    def _dispatch(self, message: Json) -> None:
        if self.is_modern is None:
            self.is_modern = self.offers_modern and message["method"] != "initialize" and bool(_modern_version(message))
        if message["method"] == "tools/call":
            self.running.append(message["id"])
            threading.Thread(target=self._call, args=[message], daemon=True).start()
        else:
            self._reply(message)

    def _call(self, request: Json) -> None:
        try:
            self._reply(request)
        finally:
            self.running.remove(request["id"])

    def _cancel(self, request_id: Any) -> None:
        """FastMCP 3.1 does not survive the cancellation of a running call."""
        if request_id in self.running:
            self._send({"id": request_id, "error": {"code": 0, "message": "Request cancelled"}})
            os._exit(1)

    def _send(self, message: Json) -> None:
        with self.writing:
            sys.stdout.buffer.write(_encode({"jsonrpc": "2.0"} | message).encode() + b"\n")
            sys.stdout.buffer.flush()

    def _reply(self, request: Json) -> None:
        method, params = request["method"], request.get("params") or {}
        asked = _modern_version(request)
        if self.is_modern:
            reply = self._modern(method, params, asked)
        elif asked and self.offers_modern and method != "initialize":
            reply = _error(-32600, "This connection was opened in the legacy era")
        else:
            reply = self._legacy(method, params)
        self._send({"id": request["id"]} | reply)

    def _legacy(self, method: str, params: Json) -> Json:
        if method == "initialize":
            asked = params.get("protocolVersion")
            self.version = asked if asked in LEGACY_VERSIONS else LEGACY_VERSIONS[-1]
            return {"result": {"protocolVersion": self.version} | self.greeting | {"serverInfo": self.info}}
        if method in ("ping", "logging/setLevel"):
            return {"result": {}}
        result = self._result(method, params) if self.version else None
        return {"result": result} if result else INVALID

    def _modern(self, method: str, params: Json, asked: Any) -> Json:
        """Lists never change here: there is no subscriptions/listen, nor ping."""
        if method == "initialize":
            return _unsupported(params.get("protocolVersion"))
        if not asked or META + "clientCapabilities" not in params["_meta"]:
            return INVALID
        if asked != MODERN_VERSION:
            return _unsupported(asked)
        if method == "server/discover":
            fixed_tools = {"capabilities": CAPABILITIES | {"tools": {"listChanged": False}}}
            result = {"supportedVersions": [MODERN_VERSION]} | self.greeting | fixed_tools
        elif not (result := self._result(method, params)):
            return _error(-32601, "Method not found")
        caching = {} if method == "tools/call" else {"ttlMs": 0, "cacheScope": "private"}
        return {"result": {"resultType": "complete"} | result | caching | {"_meta": {META + "serverInfo": self.info}}}

    def _result(self, method: str, params: Json) -> Json | None:
        if method == "tools/list":
            return {"tools": [tool.describe(name) for name, tool in self.tools.items()]}
        if method == "tools/call":
            name = params.get("name")
            if name not in self.tools:
                return _failed_call(f"Unknown tool: '{name}'")
            return self.tools[name].call(name, params.get("arguments") or {})
        return {EMPTY_LISTS[method]: []} if method in EMPTY_LISTS else None
