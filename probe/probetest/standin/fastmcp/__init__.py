"""A stand-in for FastMCP: its settings, and MCP over stdio."""

from fastmcp.server import FastMCP, Tool
from fastmcp.settings import TRANSPORT

__all__ = ["TRANSPORT", "FastMCP", "Tool"]
