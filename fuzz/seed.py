#!/usr/bin/env python3
"""Fills the fuzzers' corpora with the commands of the project's own test cases."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SUITES = ["conformance", "secrets", "approval"]
CONTROL_PICTURES = {0x2400 + code: code for code in range(0x21)}


def grammar_cases() -> Iterator[str]:
    for file in ROOT.glob("grammar-tests/*.txt"):
        for case in re.findall(r"^\$ (.*(?:\n>.*)*)", file.read_text("utf-8"), re.MULTILINE):
            yield re.sub(r"\n> ?", "\n", case).translate(CONTROL_PICTURES)


def conformance_cases() -> Iterator[str]:
    for file in (file for suite in SUITES for file in ROOT.glob(f"tests/{suite}/*.jsonl")):
        for line in file.read_bytes().splitlines():
            case = json.loads(line)
            yield case.get("command") or case.get("read") or case.get("edit") or ""
    for file in ROOT.glob("tests/conformance/*.txt"):
        yield from re.findall(r"^(?:allow|ask|deny)\S* +(?:in \S+: )?(.+)", file.read_text("utf-8"), re.MULTILINE)


def trap_cases() -> Iterator[str]:
    lines = (ROOT / "tests/approval/traps.txt").read_text("utf-8").splitlines()
    return (line for line in lines if not line.startswith("#"))


def code_cases() -> Iterator[str]:
    """Python, JavaScript, files of tasks, and the statements that database clients are given."""
    for file in ROOT.glob("tests/code/*.txt"):
        for case in re.findall(r"^(?:\w+ +(?:py|js)|file +\S+) (.+)", file.read_text("utf-8"), re.MULTILINE):
            yield case.replace("→", "\t")
    for command in conformance_cases():
        if "sql" in command:
            yield from (statement for _, statement in re.findall(r"([\"'])(.+?)\1", command))


def main() -> None:
    # The fuzzer's workspace is its working directory, and is not at /ws.
    commands = {case.replace("/ws/", "./").replace("/home/dev", "~") for case in conformance_cases()}
    commands.update(grammar_cases(), trap_cases())
    for target, cases in {"lower": commands, "check": commands, "code": set(code_cases())}.items():
        corpus = ROOT / "fuzz/corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for seed in (case.replace("⏎", "\n").encode() for case in cases):
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
        print(f"{target}: {len(cases)} seeds")


if __name__ == "__main__":
    main()
