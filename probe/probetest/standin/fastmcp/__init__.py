"""A stand-in for FastMCP: its settings, and MCP over stdio."""

from fastmcp.settings import TRANSPORT

try:
    from fastmcp.server import FastMCP, Tool
except ImportError as error:  # as since 3.4, whatever is really missing
    raise ImportError("FastMCP server support is not installed.") from error

__all__ = ["TRANSPORT", "FastMCP", "Tool"]
