"""What the library answers."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from ._session import Json

Decision = Literal["allow", "ask", "deny"]


class Span(NamedTuple):
    """A part of a request: `request[start:end]`."""

    start: int
    end: int


@dataclass(frozen=True)
class Rule:
    """A rule, and where it is written."""

    action: Decision
    pattern: str
    file: str
    line: int
    reason: str | None


@dataclass(frozen=True)
class Finding:
    """The decision on one command, file or unresolved spot, with the fields of `check --json`."""

    decision: Decision
    permission: str
    ground: str
    message: str
    span: Span
    subject: str
    spelling: str
    directory: str | None
    path: str | None
    rule: Rule | None
    guard: str | None
    unresolved: str | None
    hint: str | None

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class Unapproved:
    """The first thing in the way of approval."""

    span: Span
    reason: str


@dataclass(frozen=True)
class Approval:
    """One standing approval: of a wildcard pattern, or of an exact text."""

    permission: str
    pattern: str | None
    exact: str | None


class Verdict:
    """A decision with its grounds."""

    def __init__(self, reply: Json) -> None:
        self._reply = reply
        self.decision: Decision = reply["decision"]
        self.approved: bool = reply.get("approved", False)
        """Under a policy that sets `approve`: the command is harmless at that level."""

    @cached_property
    def findings(self) -> list[Finding]:
        """The grounds, strictest first."""
        return [build(Finding, finding) for finding in self._reply["findings"]]

    @cached_property
    def observed(self) -> list[Finding]:
        """What would have stopped the request, were its policy not in observe mode."""
        return [build(Finding, finding) for finding in self._reply.get("observed", [])]

    @property
    def unapproved(self) -> Unapproved | None:
        """Why a policy that sets `approve` does not approve the command."""
        obstacle = self._reply.get("unapproved")
        return build(Unapproved, obstacle) if obstacle else None

    @property
    def suggestions(self) -> list[Approval]:
        """What `Approvals.remember` would approve."""
        return [build(Approval, approval) for approval in self._reply["suggestions"]]

    def __bool__(self) -> bool:
        # As any object is true, `if policy.check(...)` would run every command.
        raise TypeError("a verdict is neither true nor false; compare its `decision`")

    def __repr__(self) -> str:
        return f"<Verdict {self.decision}: {self.findings[0] if self.findings else 'it does nothing'}>"


@dataclass(frozen=True)
class Invocation:
    """One command that may run. `None` stands for what is known only at run time."""

    text: str
    words: list[str | None]
    directory: str | None
    span: Span


@dataclass(frozen=True)
class FileAccess:
    """One use of a path: `read`, `edit`, `list`, `metadata` or `mention`."""

    access: str
    path: str | None
    recursive: bool
    span: Span


@dataclass(frozen=True)
class Unresolved:
    """A place where anything at all may run."""

    kind: str
    message: str
    span: Span


@dataclass(frozen=True)
class Analysis:
    """What a command may do, on any branch."""

    invocations: list[Invocation]
    files: list[FileAccess]
    unresolved: list[Unresolved]


@dataclass(frozen=True)
class PolicyFile:
    """A file that was read, and whose it is."""

    origin: str
    file: str


@dataclass(frozen=True)
class Problem:
    """A rule that does not do what it seems to."""

    kind: str
    file: str
    line: int
    message: str
    fix: str
    overridden_by: Rule | None


@dataclass(frozen=True)
class TestResult:
    """The result of one `[[test]]`."""

    passed: bool
    file: str
    line: int
    request: str
    expect: Decision
    decision: Decision


Result = TypeVar(
    "Result",
    Approval,
    FileAccess,
    Finding,
    Invocation,
    PolicyFile,
    Problem,
    Rule,
    TestResult,
    Unapproved,
    Unresolved,
)


def build(kind: type[Result], reply: Json) -> Result:
    values: Json = {field.name: _value(field.name, reply.get(field.name)) for field in fields(kind)}
    return kind(**values)


def _value(name: str, value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Span(**value) if name == "span" else build(Rule, value)
