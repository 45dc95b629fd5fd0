# Prints where the module named by its argument is, and exits with 86 if there is none. It goes
# down through namespace packages to the first regular module, and so runs none of their code.
import os
import sys
from importlib.util import find_spec

parts = sys.argv[1].split(".")  # type: list[str]
for depth in range(1, len(parts) + 1):
    spec = find_spec(".".join(parts[:depth]))
    if spec is None:
        os._exit(86)
    if spec.origin:
        break
paths = list(spec.submodule_search_locations or ([spec.origin] if spec.has_location else []))  # type: list[str]
sys.stdout.flush()
os.write(1, os.fsencode("\0".join([""] + paths + [""])))
