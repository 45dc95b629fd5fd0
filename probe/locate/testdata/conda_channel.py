"""Write a conda channel that needs no network: conda_channel.py FOLDER PLATFORM."""

import hashlib
import io
import json
import sys
import tarfile
from pathlib import Path


def build(folder: Path, name: str, version: str, files: dict[str, str]) -> tuple[str, dict[str, object]]:
    """Write one package, and return its entry for repodata.json."""
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": [], "subdir": folder.name}
    paths = [
        {"_path": path, "path_type": "hardlink", "size_in_bytes": len(text), "sha256": sha256(text.encode())}
        for path, text in files.items()
    ]
    info = {
        "info/files": "\n".join(files),
        "info/index.json": json.dumps(index),
        "info/paths.json": json.dumps({"paths": paths, "paths_version": 1}),
    }
    archive = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for path, text in (files | info).items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(text), 0o755
            tar.addfile(entry, io.BytesIO(text.encode()))
    data = archive.read_bytes()
    return archive.name, index | {"size": len(data), "md5": hashlib.md5(data).hexdigest(), "sha256": sha256(data)}


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def main(channel: Path, platform: str) -> None:
    major, minor, patch = sys.version_info[:3]
    native, noarch = channel / platform, channel / "noarch"
    native.mkdir(parents=True)
    noarch.mkdir()
    python = {
        "bin/python": f'#!/bin/sh\nexec "{sys.executable}" "$@"\n',
        f"lib/python{major}.{minor}/site-packages/demo-1.0.dist-info/METADATA": "Name: demo\n",
    }
    packages = [
        build(native, "python", f"{major}.{minor}.{patch}", python),
        build(native, "pip", "1", {"share/pip": "conda adds pip to every Python\n"}),
    ]
    for folder, entries in (native, packages), (noarch, []):
        (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": folder.name}, "packages": dict(entries)}))


main(Path(sys.argv[1]), sys.argv[2])
