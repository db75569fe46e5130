"""Policies, and the user's standing approvals."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from typing import Literal

from ._native import Session
from ._results import (
    Analysis,
    Approval,
    FileAccess,
    Invocation,
    PolicyFile,
    Problem,
    TestResult,
    Unresolved,
    Verdict,
    build,
)
from ._session import Json, call

StrPath = str | os.PathLike[str]
Environment = Mapping[str, str]
Shell = Literal["bash", "zsh"]


class Approvals:
    """What the user has answered "always" to. An approval lifts an ask, never a deny."""

    def __init__(self) -> None:
        self._all: list[Approval] = []

    @classmethod
    def from_json(cls, text: str) -> Approvals:
        """Reads what `to_json` wrote, in this or an earlier release."""
        approvals = cls()
        approvals._all = [build(Approval, it) for it in call(Session(), {"approvals": text})["approvals"]]
        return approvals

    def to_json(self) -> str:
        stored = [{key: value for key, value in vars(it).items() if value is not None} for it in self]
        return json.dumps({"version": 1, "approvals": stored})

    def remember(self, verdict: Verdict) -> None:
        """Takes an "always" for this verdict."""
        self._all += [it for it in verdict.suggestions if it not in self._all]

    def remove(self, approval: Approval) -> None:
        self._all.remove(approval)

    def __iter__(self) -> Iterator[Approval]:
        return iter(self._all.copy())

    def __len__(self) -> int:
        return len(self._all)


class Policy:
    """Rules in layers, ready to judge requests. Open one once; threads may share it. It never runs anything.

    `env` is the environment that commands will run in: by default `os.environ`, as it is when the policy is
    opened. Of a secret variable, only the name is ever reported. `workspace` is the root of the project,
    and `workdir` where a request starts, from there.
    """

    def __init__(self, source: Json | str, env: Environment | None) -> None:
        """Not for callers: use `starter`, `parse`, `load` or `find`."""
        self._session = Session()
        variables = _variables(os.environ if env is None else env)
        opened = call(self._session, {"open": {"source": source, "env": variables, "offsets": "characters"}})
        self.files: list[PolicyFile] = [build(PolicyFile, file) for file in opened["files"]]
        self.guards: list[str] = opened["guards"]

    @classmethod
    def starter(cls, *, env: Environment | None = None) -> Policy:
        """The built-in policy: all four guards, and the rest is allowed."""
        return cls("starter", env)

    @classmethod
    def parse(cls, text: str, file: StrPath = "<text>", *, env: Environment | None = None) -> Policy:
        """Reads a `shellscope.toml`, an OpenCode config or Claude Code settings. `file` is for messages."""
        return cls({"parse": {"text": text, "file": file}}, env)

    @classmethod
    def load(
        cls, file: StrPath, *more: StrPath, workspace: StrPath = ".", env: Environment | None = None
    ) -> Policy:
        """Reads policy files. Of several, the strictest wins."""
        files = [os.path.abspath(it) for it in (file, *more)]
        return cls({"find": {"workspace": os.path.abspath(workspace), "files": files}}, env)

    @classmethod
    def find(
        cls,
        workspace: StrPath = ".",
        *,
        workdir: StrPath = "",
        host: Literal["claude", "opencode", "opencode2", "kilo"] | None = None,
        agent: str | None = None,
        env: Environment | None = None,
    ) -> Policy:
        """Reads the policies in force: the machine's, the user's, the workspace's, and a host's own rules."""
        search = {"workspace": os.path.abspath(workspace), "workdir": workdir, "host": host, "agent": agent}
        return cls({"find": search}, env)

    def check(
        self,
        command: str,
        *,
        workspace: StrPath = ".",
        workdir: StrPath | None = None,
        shell: Shell = "bash",
        env: Environment | None = None,
        approvals: Approvals | None = None,
    ) -> Verdict:
        """Judges a shell command."""
        return self._check({"command": command}, _setting(workspace, workdir, shell, env), approvals)

    def check_read(
        self,
        path: StrPath,
        *,
        workspace: StrPath = ".",
        workdir: StrPath | None = None,
        approvals: Approvals | None = None,
    ) -> Verdict:
        """Judges showing a file to the agent."""
        return self._check({"read": path}, _setting(workspace, workdir), approvals)

    def check_edit(
        self,
        path: StrPath,
        *,
        workspace: StrPath = ".",
        workdir: StrPath | None = None,
        approvals: Approvals | None = None,
    ) -> Verdict:
        """Judges writing, changing or removing a file."""
        return self._check({"edit": path}, _setting(workspace, workdir), approvals)

    def analyze(
        self, command: str, *, workspace: StrPath = ".", workdir: StrPath | None = None, shell: Shell = "bash"
    ) -> Analysis:
        """Works out what a command would do in the policy's environment, whatever its rules."""
        question = {"request": {"command": command}, "setting": _setting(workspace, workdir, shell)}
        reply = call(self._session, {"analyze": question})
        return Analysis(
            [build(Invocation, it) for it in reply["invocations"]],
            [build(FileAccess, it) for it in reply["files"]],
            [build(Unresolved, it) for it in reply["unresolved"]],
        )

    def lint(self, *, workspace: StrPath = ".") -> list[Problem]:
        """Finds the rules that do not do what they seem to."""
        return [build(Problem, it) for it in call(self._session, {"lint": _setting(workspace)})["findings"]]

    def test(self, *, workspace: StrPath = ".") -> list[TestResult]:
        """Judges the policy's `[[test]]` entries."""
        return [build(TestResult, it) for it in call(self._session, {"test": _setting(workspace)})["tests"]]

    def _check(self, request: Json, setting: Json, approvals: Approvals | None) -> Verdict:
        question = {
            "request": request,
            "setting": setting,
            "approvals": approvals.to_json() if approvals else None,
        }
        return Verdict(call(self._session, {"check": question}))


def analyze(
    command: str,
    *,
    workspace: StrPath = ".",
    workdir: StrPath | None = None,
    shell: Shell = "bash",
    env: Environment | None = None,
) -> Analysis:
    """Works out what a command would do, without any rules."""
    return Policy.parse("", env=env).analyze(command, workspace=workspace, workdir=workdir, shell=shell)


def _setting(
    workspace: StrPath, workdir: StrPath | None = None, shell: Shell = "bash", env: Environment | None = None
) -> Json:
    variables = None if env is None else _variables(env)
    return {"workspace": os.path.abspath(workspace), "workdir": workdir, "shell": shell, "env": variables}


def _variables(env: Environment) -> dict[str, str]:
    """A variable that is not UTF-8 must not keep a policy from opening."""
    return {_text(name): _text(value) for name, value in env.items()}


def _text(text: str) -> str:
    return text.encode(errors="replace").decode()
