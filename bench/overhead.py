#!/usr/bin/env python3
"""Counts the instructions of one request to servers/http.cjs under each diagnostic. It needs valgrind.

Usage: overhead.py COIL
"""
import http.client
import pathlib
import re
import subprocess
import sys
import tempfile

SERVER = pathlib.Path(__file__).resolve().parent / "servers/http.cjs"
FEW, MANY = 1000, 6000
CONNECTIONS = 10
MODES = {
    "off": [],
    "both warnings": ["--warn-blocked=10000", "--warn-pool-wait=10000"],
    # Callgrind runs about 50 times slower, so this is the usual millisecond.
    "profiling": ["--cpu-prof", "--cpu-prof-interval=50000"],
    "report": ["--loop-report=report.html", "--cpu-prof-interval=50000"],
}


def instructions(coil: pathlib.Path, flags: list[str], requests: int) -> int:
    command = ["valgrind", "--tool=callgrind", coil, *flags, SERVER]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with tempfile.TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder, text=True, **pipes) as server:
        try:
            port = int(server.stdout.readline())
            clients = [http.client.HTTPConnection("127.0.0.1", port) for _ in range(CONNECTIONS)]
            for _ in range(requests // CONNECTIONS):
                for client in clients:
                    client.request("GET", "/users/7")
                for client in clients:
                    client.getresponse().read()
        finally:
            server.terminate()
        return int(re.search(r"Collected : (\d+)", server.stderr.read())[1])


if __name__ == "__main__":
    coil = pathlib.Path(sys.argv[1]).resolve()
    costs = {}
    for mode, flags in MODES.items():
        # The difference leaves out start-up and exit.
        costs[mode] = (instructions(coil, flags, MANY) - instructions(coil, flags, FEW)) / (MANY - FEW)
        print(f"{mode:14}{costs[mode]:9.0f}{costs[mode] / costs['off'] - 1:+8.1%}", flush=True)
