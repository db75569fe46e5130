"""Prints the median time of a check in microseconds: python speed.py WORKSPACE < COMMANDS.json"""

import json
import statistics
import sys
import time

from shellscope import Policy

ROUNDS = 5
policy = Policy.starter()


def microseconds(command: str) -> float:
    start = time.perf_counter()
    policy.check(command, workspace=sys.argv[1])
    return (time.perf_counter() - start) * 1e6


print(statistics.median(min(microseconds(it) for _ in range(ROUNDS)) for it in json.load(sys.stdin)))
