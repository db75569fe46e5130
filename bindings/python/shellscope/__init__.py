"""Decides whether a coding agent may run a bash command or open a file: allow, ask or deny.

>>> Policy.starter().check("cat .env", workspace="/ws").decision
'deny'
"""

from ._policy import Approvals, Policy, analyze
from ._results import (
    Analysis,
    Approval,
    Decision,
    FileAccess,
    Finding,
    Invocation,
    PolicyFile,
    Problem,
    Rule,
    Span,
    TestResult,
    Unapproved,
    Unresolved,
    Verdict,
)
from ._session import ShellscopeError

__all__ = [
    "Analysis",
    "Approval",
    "Approvals",
    "Decision",
    "FileAccess",
    "Finding",
    "Invocation",
    "Policy",
    "PolicyFile",
    "Problem",
    "Rule",
    "ShellscopeError",
    "Span",
    "TestResult",
    "Unapproved",
    "Unresolved",
    "Verdict",
    "analyze",
]
