"""Which lines the real server reads as a request or notification. It answers no others."""

from __future__ import annotations

import json
from typing import Any

MAX_DEPTH = 200
MAX_DIGITS = 4300


def _integer(text: str) -> int:
    if len(text) > MAX_DIGITS:
        raise ValueError("number out of range")
    return int(text)


def _depth(value: Any) -> int:
    members = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(_depth, members)) if isinstance(members, list) and members else 0


def parse(line: str) -> dict[str, Any] | None:
    try:
        message = json.loads(line, parse_int=_integer)
        json.dumps(message, ensure_ascii=False).encode()  # fails on a lone surrogate
        if not isinstance(message, dict) or _depth(message) > MAX_DEPTH:
            return None
    except (ValueError, RecursionError):
        return None
    has_envelope = message.get("jsonrpc") == "2.0" and isinstance(message.get("method"), str) and "error" not in message
    return message if has_envelope and isinstance(message.get("params"), (dict, type(None))) else None
