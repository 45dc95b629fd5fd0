# Prints where the module named by its argument is, and exits with 86 if there is none. It imports nothing of it.
import os
import sys
from importlib.util import find_spec

spec = find_spec(sys.argv[1])
if spec is None:
    os._exit(86)
paths = list(spec.submodule_search_locations or ([spec.origin] if spec.has_location else []))  # type: list[str]
sys.stdout.flush()
os.write(1, os.fsencode("\0".join([""] + paths + [""])))
