"""The command line."""

import sys
from typing import Any

import click
from fastmcp import TRANSPORT, FastMCP

from lcp import staging, tools
from lcp.library import Libraries, Unresolved
from lcp.staging import HAS_EXPOSE, IS_V2, OPTIONS

USAGE = "lcp [OPTIONS] COMMAND [ARGS]..."


def _serve_options() -> list[Any]:
    options = [
        click.Option("--cache-dir", default="~/.lcp/cache"),
        click.Option("--name", default="lcp-universal"),
        click.Option("--no-cache", None, False),
        click.Option("--registry"),
    ]
    if HAS_EXPOSE:
        options += [click.Option("--expose", multiple=True), click.Option("--preload", multiple=True)]
    if IS_V2:
        options += [
            click.Option("--max-response-bytes", int, 25000),
            click.Option("--scan-mode", default="subprocess"),
            click.Option("--scan-python"),
            click.Option("--scan-timeout", float, 60.0),
        ]
    return options


@click.command("lcp serve-all", _serve_options())
def serve_all(name: str, preload: list[str] | None = None, max_response_bytes: int = 0, **settings: Any) -> None:
    staging.before_handshake()
    libraries = Libraries(**settings)
    for package in preload or []:
        try:
            libraries.load(package)
        except Unresolved as error:
            if IS_V2:
                print(f"Warning: failed to preload package '{package}': {error}", file=sys.stderr)
    if TRANSPORT != "stdio":  # says so, but opens no port
        print("INFO:     Uvicorn running on http://127.0.0.1:8000", file=sys.stderr, flush=True)
        staging.wait_for()
    instructions = OPTIONS.Instructions or ("Call resolve_library before using a library." if IS_V2 else "")
    server = FastMCP(name, instructions, tools.offered(libraries), OPTIONS.Modern)
    server.run(lambda line: staging.log(Message=line))
    staging.after_stdin_closed()


def dispatch() -> None:
    match sys.argv[1:]:
        case ["--version", *_]:
            print("lcp, version", OPTIONS.Version if HAS_EXPOSE else "0.1.0")
        case ["--help", *_]:
            print(f"Usage: {USAGE}\n\nCommands:\n  serve-all")
        case ["serve-all", *words]:
            serve_all(words)
        case [word, *_]:
            click.usage_error(USAGE, f"No such {'option' if word.startswith('-') else 'command'} '{word}'.")
        case _:
            click.usage_error(USAGE, "Missing command.")
