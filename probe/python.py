# Describes the interpreter that runs it. It imports nothing that the working
# directory could supply, and Python 2 can run it far enough to give its version.
import sys

sys.path[:] = filter(None, sys.path)
import os

search_path = list(sys.path)  # type: list[str]
lcp_dirs = []  # type: list[str]
for finder in sys.meta_path:
    spec = hasattr(finder, "find_spec") and finder.find_spec("lcp", None)
    if spec:
        lcp_dirs = list(spec.submodule_search_locations or [spec.origin])
        break
user_site = getattr(sys.modules.get("site"), "USER_SITE", None)  # type: str | None

# Plain fields, as importing json would double the time that this takes.
fields = [
    "%d.%d.%d" % sys.version_info[:3],
    sys.executable or "",
    sys.prefix,
    os.pathsep.join(lcp_dirs),
    user_site or "",
] + search_path  # type: list[str]
answer = "\0".join(["", "lcp-configure"] + fields + [""])  # type: str
sys.stdout.flush()
os.write(1, getattr(os, "fsencode", str)(answer))
