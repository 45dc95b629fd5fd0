"""What a test asked of this install: its release, its faults and its log."""

import json
import os
import sys
import time
from types import SimpleNamespace
from typing import Any

_OPTIONS_FILE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "standin.json")

with open(_OPTIONS_FILE, encoding="utf-8") as _file:
    OPTIONS = SimpleNamespace(**json.load(_file))  # the fields of probetest.LCP

IS_V2: bool = OPTIONS.Release == "2.x"
HAS_EXPOSE: bool = OPTIONS.Release != "1.0.1"


def log(**fields: Any) -> None:
    if OPTIONS.Log:
        # One unbuffered append, so that servers running side by side do not interleave.
        with open(OPTIONS.Log, "ab", buffering=0) as file:
            file.write(json.dumps({"PID": os.getpid()} | fields).encode() + b"\n")


def begin() -> None:
    settings = {name: value for name, value in os.environ.items() if name.startswith("FASTMCP_")}
    log(Args=sys.argv[1:], Dir=os.getcwd(), Env=settings)
    until = time.process_time_ns() + OPTIONS.Burn
    while time.process_time_ns() < until:
        sum(range(1000))


def wait_for(path: str = "") -> None:
    """Block until path exists, or for ever. A removed sandbox ends the process, so none leaks."""
    while not os.path.exists(path):
        if not os.path.exists(_OPTIONS_FILE):
            os._exit(1)
        time.sleep(0.01 if path else 0.2)


def before_handshake() -> None:
    if OPTIONS.Stubborn:
        _dig_in()
    if OPTIONS.Hang or OPTIONS.WaitFor:
        wait_for(OPTIONS.WaitFor)
    print(OPTIONS.Stderr, end="", file=sys.stderr, flush=True)
    if OPTIONS.Exit:
        sys.exit(OPTIONS.Exit)
    print(OPTIONS.Noise, end="", flush=True)


def _dig_in() -> None:
    import signal

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    if child := os.fork():
        log(Child=child)
    else:
        wait_for()


def after_stdin_closed() -> None:
    if OPTIONS.Stubborn:
        wait_for()
    os._exit(0)  # without waiting for calls in flight
