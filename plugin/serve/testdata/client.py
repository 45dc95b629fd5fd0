"""Connects FastMCP's client to `lcp-configure serve`, and prints what it sees.

Usage: client.py BINARY STEP...; a step is "list", "write PATH" or a tool's name.
"""

import asyncio
import os
import sys
from pathlib import Path

from fastmcp import Client
from fastmcp.client.transports import StdioTransport


async def main(binary: str, steps: list[str]) -> None:
    transport = StdioTransport(binary, ["serve"], env=dict(os.environ), keep_alive=False)
    async with Client(transport) as client:
        for step in steps:
            if step == "list":
                print("first tool:", (await client.list_tools())[0].name)
            elif step.startswith("write "):
                Path(step.removeprefix("write ")).write_text("{}")
            else:
                arguments = {"name": "demo"} if step == "resolve_library" else {}
                print(*(block.text for block in (await client.call_tool(step, arguments)).content))


asyncio.run(main(sys.argv[1], sys.argv[2:]))
