"""The entry point."""

from lcp import staging


def main() -> None:
    staging.begin()
    # Imported late, so that a start which a broken dependency stops is still logged.
    from lcp.commands import dispatch

    dispatch()
