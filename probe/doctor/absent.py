# Prints those of its arguments that name no module. It imports none of them.
import sys
from importlib.util import find_spec

for name in sys.argv[1:]:
    top = name.partition(".")[0]  # type: str
    if not top or (top not in sys.modules and find_spec(top) is None):
        sys.stdout.write("\0" + name + "\0")
