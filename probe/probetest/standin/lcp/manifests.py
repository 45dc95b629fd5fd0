"""Stored manifests. As in lcp, the cache knows nothing of interpreters and never expires."""

import contextlib
import gzip
import json
import re
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def _decode(data: bytes) -> Json:
    return json.loads(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


def read_cache(cache_dir: str, name: str, version: str | None) -> Json | None:
    for path in sorted(Path(cache_dir, name).glob(f"{version or '*'}.lcp.json*")):
        with contextlib.suppress(OSError, ValueError, EOFError):
            return _decode(path.read_bytes())
    return None


def write_cache(cache_dir: str, document: Json) -> None:
    library = document["manifest"]["library"]
    path = Path(cache_dir, library["name"], library["version"] + ".lcp.json.gz")
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(json.dumps(document).encode()))


def fetch(registry: str, name: str, version: str | None) -> Json | None:
    from http.client import InvalidURL
    from urllib.error import URLError
    from urllib.request import urlopen

    slug = re.sub(r"[-_.]+", "-", name.strip()).strip("-").lower()
    if not registry.startswith(("http://", "https://")) or not slug or ".." in name or "/" in name:
        return None

    def get(file: str) -> Json:
        with urlopen(f"{registry.rstrip('/')}/manifests/python/{slug[0]}/{slug}/{file}", timeout=10) as response:
            return _decode(response.read())

    try:
        file = f"{version}.lcp.json.gz" if version else get("latest.json")["manifest"]
        return None if "/" in file or "\\" in file else get(file)
    except (URLError, InvalidURL, TimeoutError, ValueError, KeyError):  # not a dropped connection, which lcp lets escape
        return None
