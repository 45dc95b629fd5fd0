# Imports the module named by its argument, and lets any error through.
import os
import sys

name = sys.argv[1]  # type: str
try:
    __import__(name)
except ImportError as error:
    missing = getattr(error, "name", None)  # type: str | None
    if type(error).__name__ == "ModuleNotFoundError" and (name + ".").startswith("%s." % missing):
        os._exit(86)
    raise
sys.stdout.flush()
os.write(1, b"\0")
os._exit(0)  # without waiting for threads that the module started
