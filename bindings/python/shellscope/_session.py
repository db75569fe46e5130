"""The one way into the native library."""

import json
import os
from typing import Any

from ._native import Session

Json = dict[str, Any]

_encode = json.JSONEncoder(default=os.fspath, check_circular=False).encode


class ShellscopeError(ValueError):
    """A policy, an argument or stored approvals that cannot be used."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


def call(session: Session, request: Json) -> Json:
    reply: Json = json.loads(session.call(_encode(request)))
    if error := reply.get("error"):
        raise ShellscopeError(error["message"], error["file"], error["line"])
    return reply
