"""An agent's shell tool that runs a command only if the policy in force lets it.

python gate.py 'ls src' 'cat .e*v'
"""

import subprocess
import sys

from shellscope import Approvals, Policy

policy = Policy.find()
approvals = Approvals()


def shell_tool(command: str) -> str:
    """Returns what the model is told."""
    verdict = policy.check(command, approvals=approvals)
    if verdict.decision == "deny":
        return f"Denied: {verdict.findings[0]}\n"
    if verdict.decision == "ask":
        # The reason quotes the command, which may hold control characters.
        question = f"{verdict.findings[0].message!r}\nRun it? [y]es, [a]lways, [N]o: "
        reply = input(question) if sys.stdin.isatty() else "n"
        if reply == "a":
            approvals.remember(verdict)
        elif reply != "y":
            return "The user refused.\n"
    ran = subprocess.run(
        ["bash", "-c", "--", command],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        check=False,
    )
    return ran.stdout + ran.stderr


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        print(shell_tool(argument), end="")
