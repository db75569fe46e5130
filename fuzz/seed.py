#!/usr/bin/env python3
"""Fills the fuzzers' corpora with the commands of the project's own test cases."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONTROL_PICTURES = {0x2400 + code: code for code in range(0x21)}


def grammar_cases() -> Iterator[str]:
    for file in ROOT.glob("grammar-tests/*.txt"):
        for case in re.findall(r"^\$ (.*(?:\n>.*)*)", file.read_text("utf-8"), re.MULTILINE):
            yield re.sub(r"\n> ?", "\n", case).translate(CONTROL_PICTURES)


def conformance_cases() -> Iterator[str]:
    for file in ROOT.glob("tests/conformance/*.jsonl"):
        for line in file.read_bytes().splitlines():
            case = json.loads(line)
            yield case.get("command") or case.get("read") or case.get("edit") or ""
    for file in ROOT.glob("tests/conformance/*.txt"):
        yield from re.findall(r"^(?:allow|ask|deny)\S* +(?:in \S+: )?(.+)", file.read_text("utf-8"), re.MULTILINE)


def main() -> None:
    # The fuzzer's workspace is its working directory, and is not at /ws.
    cases = {case.replace("/ws/", "./").replace("/home/dev", "~") for case in conformance_cases()}
    seeds = [case.encode() for case in cases.union(grammar_cases())]
    for target in ("lower", "check"):
        corpus = ROOT / "fuzz/.package/corpus" / target
        corpus.mkdir(parents=True, exist_ok=True)
        for seed in seeds:
            (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    print(f"{len(seeds)} seeds")


if __name__ == "__main__":
    main()
