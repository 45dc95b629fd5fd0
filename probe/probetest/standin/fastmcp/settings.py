"""FASTMCP_* settings. They are read at import, so a bad one stops even --version."""

import os

_CHOICES = {
    "FASTMCP_TRANSPORT": ("stdio", "http", "sse", "streamable-http"),
    "FASTMCP_LOG_LEVEL": ("debug", "info", "warning", "error", "critical"),
    "FASTMCP_CHECK_FOR_UPDATES": ("stable", "prerelease", "off"),
}


class ValidationError(ValueError):
    __module__ = "pydantic_core._pydantic_core"


def _read_env_file(path: str) -> dict[str, str]:
    if not os.path.isfile(path):
        return {}
    with open(path, encoding="utf-8") as file:
        pairs = [line.strip().removeprefix("export ").partition("=") for line in file]
    return {name.strip().upper(): value.strip().strip("'\"") for name, _, value in pairs}


def _load() -> dict[str, str]:
    settings = _read_env_file(os.environ.get("FASTMCP_ENV_FILE", ".env"))
    settings |= {name.upper(): value for name, value in os.environ.items()}
    for name, choices in _CHOICES.items():
        if settings.get(name, choices[0]).lower() not in choices:
            field = name.removeprefix("FASTMCP_").lower()
            raise ValidationError(f"1 validation error for Settings\n{field}\n  Input should be one of {choices}")
    if not settings.get("FASTMCP_PORT", "8000").isdigit():
        raise ValidationError("1 validation error for Settings\nport\n  Input should be a valid integer")
    return settings


TRANSPORT = _load().get("FASTMCP_TRANSPORT", "stdio")
