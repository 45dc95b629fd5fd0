"""A stand-in for click: enough option parsing to fail the way click does."""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn


class Option(NamedTuple):
    flag: str
    convert: Callable[[str], Any] | None = str  # None makes it a switch
    default: Any = None
    multiple: bool = False


def usage_error(usage: str, message: str) -> NoReturn:
    name = usage.partition(" [")[0]
    print(f"Usage: {usage}\nTry '{name} --help' for help.\n\nError: {message}", file=sys.stderr)
    sys.exit(2)


def command(name: str, options: list[Option]) -> Callable[..., Callable[[list[str]], None]]:
    """Turn a function of keyword arguments into one of command-line words."""
    return lambda run: lambda words: run(**_parse(f"{name} [OPTIONS]", options, words))


def _parse(usage: str, options: list[Option], words: list[str]) -> dict[str, Any]:
    known = {option.flag: option for option in [*options, Option("--help", None, False)]}
    values = {flag: [] if option.multiple else option.default for flag, option in known.items()}
    rest = iter(words)
    for word in rest:
        if not word.startswith("-"):
            usage_error(usage, f"Got unexpected extra argument ({word})")
        flag, equals, attached = word.partition("=")
        if flag not in known:
            usage_error(usage, f"No such option '{flag}'.")
        option = known[flag]
        value = True
        if option.convert:
            text = attached if equals else next(rest, None)
            if text is None:
                usage_error(usage, f"Option '{flag}' requires an argument.")
            try:
                value = option.convert(text)
            except ValueError:
                usage_error(usage, f"Invalid value for '{flag}': {text!r} is not a valid {option.convert.__name__}.")
        values[flag] = [*values[flag], value] if option.multiple else value
    if values.pop("--help"):
        print(f"Usage: {usage}\n\nOptions:", *known, sep="\n  ")
        sys.exit(0)
    return {flag[2:].replace("-", "_"): value for flag, value in values.items()}
