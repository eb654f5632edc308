"""Runs Node's tests unchanged, where they can reach nothing but loopback."""
import concurrent.futures
import os
import pathlib
import re
import signal
import subprocess
import sys
import tempfile
import threading
from typing import NamedTuple

from catalog import path_of

TIMES_INTERVALS = re.compile(r"set(?:Timeout|Interval)\b|hrtime|(?:Date|performance)\.now|platformTimeout|[tT]imeout:|sleep")


class Outcome(NamedTuple):
    verdict: str
    output: str


def isolate() -> None:
    """Starts this script again in its own network and process namespaces. Some tests name outside addresses."""
    if not os.environ.get("SUITE_ISOLATED"):
        os.environ["SUITE_ISOLATED"] = "1"
        os.execvp("unshare", ["unshare", "-npf", "--kill-child", "--mount-proc", "sh", "-c",
                              'ip link set lo up && "$@"; exit $?', "sh", sys.executable, *sys.argv])


def source_of(suite: pathlib.Path, name: str) -> str:
    return (suite / path_of(name)).read_text(errors="replace")


def times_intervals(suite: pathlib.Path, name: str) -> bool:
    return bool(TIMES_INTERVALS.search(source_of(suite, name)))


def asked_for(kind: str, source: str) -> list[str]:
    """The flags or variables that a test's first lines ask for."""
    line = re.search(rf"^// {kind}:(.*)", source[:1500], re.M)
    return line[1].split() if line else []


def run_one(suite: pathlib.Path, runtime: list[str], name: str, limit_s: float) -> Outcome:
    source = source_of(suite, name)
    env = {**os.environ, "TEST_THREAD_ID": str(threading.get_native_id()), "NODE_SKIP_FLAG_CHECK": "1",
           "NODE_TEST_KNOWN_GLOBALS": "0", **dict(pair.split("=", 1) for pair in asked_for("Env", source))}
    command = [*runtime, *asked_for("Flags", source), path_of(name)]
    with tempfile.TemporaryFile() as log:
        child = subprocess.Popen(command, cwd=suite, env=env, stdin=subprocess.DEVNULL,
                                 stdout=log, stderr=log, start_new_session=True)
        try:
            verdict = "pass" if child.wait(limit_s) == 0 else "fail"
        except subprocess.TimeoutExpired:
            verdict = "timeout"
        try:
            os.killpg(child.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        child.wait()
        log.seek(0)
        output = log.read(1 << 20).decode(errors="replace")
    return Outcome("skip" if verdict == "pass" and "1..0 # Skipped" in output else verdict, output)


def run_all(suite: pathlib.Path, runtime: list[str], limits_s: dict[str, float], jobs: int) -> dict[str, Outcome]:
    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        return dict(zip(limits_s, pool.map(lambda name: run_one(suite, runtime, name, limits_s[name]), limits_s)))
