"""Resolving a library: the allow-list, then the cache, a scan and the registry."""

import os
from typing import Any

from lcp.staging import IS_V2

Json = dict[str, Any]


class Unresolved(Exception):
    def __init__(self, code: str, message: str, **details: Any) -> None:
        super().__init__(message)
        self.code, self.details = code, details

    def reply(self) -> Json:
        if IS_V2:
            return {"error": {"code": self.code, "message": str(self), "hint": "See the message."} | self.details}
        return {"error": str(self)} | self.details


def _summary(document: Json) -> Json:
    library = document["manifest"]["library"]
    return {key: library[key] for key in ("name", "version", "language")} | {"symbol_count": len(document["symbols"])}


class Libraries:
    def __init__(self, cache_dir: str, no_cache: bool, registry: str | None, expose: list[str] | None = None, **scan: Any) -> None:
        self.cache_dir = None if no_cache else os.path.expanduser(cache_dir)
        self.registry = registry
        self.scan_options = scan
        self.exposed = sorted({name.strip() for name in expose or []} - {""})
        self.restricted = bool(expose if IS_V2 else self.exposed)
        self.loaded: dict[str, Json] = {}
        self.default = ""

    def load(self, name: str, version: str | None = None) -> Json:
        from lcp.scanner import installed_version  # slow to import, and a bare start has no use for it

        if self.restricted and name not in self.exposed:
            raise Unresolved("library_not_exposed", f"Library '{name}' is not exposed by this server.", exposed=self.exposed)
        # As in lcp, this is the server's own copy, whichever interpreter scans.
        installed = installed_version(name)
        document, source = self._find(name, version or installed)
        self.loaded[name], self.default = document, name
        reply = {"status": "loaded"} | _summary(document)
        reply["module_count"] = len({symbol.get("module") for symbol in document["symbols"].values()})
        reply |= {"source": source, "next_step": "Look up its symbols."}
        return reply | _v2_extras(reply, name, version, installed) if IS_V2 else reply

    def _find(self, name: str, version: str | None) -> tuple[Json, str]:
        from lcp import manifests, scan

        if self.cache_dir and (document := manifests.read_cache(self.cache_dir, name, version)):
            return document, "cache"
        try:
            document, source = scan.scan(name, **self.scan_options), "scan"
        except scan.ScanFailed as error:
            document, source = self.registry and manifests.fetch(self.registry, name, version), "registry"
            if not document:
                suffix = f" (registry fetch also failed: {self.registry})" if self.registry else ""
                raise Unresolved("resolve_failed", f"Cannot resolve library '{name}': {error}{suffix}") from None
        if self.cache_dir:
            manifests.write_cache(self.cache_dir, document)
        return document, source

    def summaries(self) -> list[Json]:
        return [_summary(document) | {"name": name, "is_default": name == self.default} for name, document in self.loaded.items()]

    def _document(self, name: str | None) -> Json:
        if IS_V2 and not name and len(self.loaded) > 1:
            raise Unresolved("ambiguous_library", "Name a library.", loaded_libraries=list(self.loaded))
        document = self.loaded.get(name or self.default)
        if not document:
            raise Unresolved("library_not_loaded", f"Library '{name}' is not loaded.")
        return document

    def overview(self, library: str | None = None, **_: Any) -> Json:
        document = self._document(library)
        return _summary(document) | {"symbols": list(document["symbols"])}

    def search(self, query: str, library: str | None = None, **_: Any) -> Json:
        """As in lcp, the query is one substring, and an empty one matches everything."""
        symbols = self._document(library)["symbols"]
        results = [{"id": key} | symbol for key, symbol in symbols.items() if query.lower() in key.partition(":")[2].lower()]
        return {"results": results, "total": len(results), "truncated": False}

    def symbols(self, ids: list[str], library: str | None = None) -> Json:
        symbols = self._document(library)["symbols"]
        found = [{"id": key} | symbols[key] for key in ids if key in symbols]
        return {"symbols": found, "not_found": [key for key in ids if key not in symbols]}


def _v2_extras(reply: Json, name: str, requested: str | None, installed: str | None) -> Json:
    extras: Json = {"name": name}
    resolved = reply["version"]
    if reply["name"] != name:
        extras["manifest_name"] = reply["name"]
    if reply["source"] != "scan" and resolved != installed:
        extras |= {"version_mismatch": True, "installed_version": installed, "resolved_version": resolved}
    if requested and requested != resolved:
        message = f"Wanted {requested}, found {resolved}."
        extras["warning"] = {"code": "version_mismatch", "requested": requested, "resolved": resolved, "message": message}
    return extras
