"""Write a conda channel with demo 1.4 and a Python that scans its own prefix: conda_channel.py FOLDER."""

import hashlib
import io
import json
import platform
import sys
import tarfile
from pathlib import Path


def build(folder: Path, name: str, version: str, files: dict[str, bytes]) -> tuple[str, dict[str, object]]:
    """Write one package, and return its entry for repodata.json."""
    index = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": [], "subdir": folder.name}
    info = {"info/files": "\n".join(files).encode(), "info/index.json": json.dumps(index).encode()}
    archive = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as tar:
        for path, data in (files | info).items():
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(data), 0o755
            tar.addfile(entry, io.BytesIO(data))
    data = archive.read_bytes()
    return archive.name, index | {"size": len(data), "md5": hashlib.md5(data).hexdigest(), "sha256": hashlib.sha256(data).hexdigest()}


def main(channel: Path) -> None:
    site = "lib/python{}.{}/site-packages".format(*sys.version_info)
    # It hands over to this machine's Python, with the prefix's packages on the path.
    wrapper = f'#!/bin/sh\nPYTHONPATH="${{0%/bin/*}}/{site}${{PYTHONPATH:+:$PYTHONPATH}}" exec "{sys.executable}" "$@"\n'
    demo = {
        f"{site}/demo/__init__.py": b"def greet(name: str) -> str:\n    return name\n",
        f"{site}/demo-1.4.dist-info/METADATA": b"Metadata-Version: 2.1\nName: demo\nVersion: 1.4\n",
        f"{site}/demo-1.4.dist-info/top_level.txt": b"demo\n",
    }
    folder = channel / "noarch"
    folder.mkdir(parents=True)
    packages = [
        build(folder, "python", platform.python_version(), {"bin/python": wrapper.encode()}),
        build(folder, "pip", "1", {"share/pip": b"conda adds pip to every Python\n"}),
        build(folder, "demo", "1.4", demo),
    ]
    (folder / "repodata.json").write_text(json.dumps({"info": {"subdir": folder.name}, "packages": dict(packages)}))


main(Path(sys.argv[1]))
