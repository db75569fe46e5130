"""Runs against the installed package: see packaging/check."""

import json
import tempfile
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from shellscope import Approval, Approvals, Policy, ShellscopeError, analyze

SHARED = json.loads((Path(__file__).parents[2] / "cases.json").read_text(encoding="utf-8"))


class Api(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        root = Path(folder.name).resolve()
        for name, text in SHARED["files"].items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        self.workspace = root / "ws"
        self.env = {"HOME": str(root / "home"), **SHARED["env"]}
        self.policy = Policy.find(self.workspace, env=self.env)

    def test_the_shared_cases(self) -> None:
        for case in SHARED["cases"]:
            with self.subTest(case):
                setting = {key: case[key] for key in ("workdir", "shell") if key in case}
                if "command" in case:
                    verdict = self.policy.check(case["command"], workspace=self.workspace, **setting)
                elif "read" in case:
                    verdict = self.policy.check_read(case["read"], workspace=self.workspace, **setting)
                else:
                    verdict = self.policy.check_edit(Path(case["edit"]), workspace=self.workspace, **setting)
                self.assertEqual("approve" if verdict.approved else verdict.decision, case["expect"])
                self.assertNotIn("hunter2", repr((verdict.findings, verdict.unapproved)))

    def test_a_finding_names_its_rule_and_its_span_counts_as_python_does(self) -> None:
        command = "echo é😀; git push"
        policy = Policy.load(self.workspace / "shellscope.toml")
        _, finding = policy.check(command, workspace=self.workspace).findings
        self.assertEqual(command[slice(*finding.span)], "git push")
        self.assertEqual(finding.rule and (finding.rule.line, finding.rule.reason), (3, "Only people push"))

    def test_a_policy_tells_its_files_guards_problems_and_test_results(self) -> None:
        self.assertEqual([it.origin for it in self.policy.files], ["user", "workspace"])
        self.assertEqual(self.policy.guards, ["secrets", "work", "infra", "self"])
        self.assertEqual([it.kind for it in self.policy.lint(workspace=self.workspace)], ["never-matches"])
        self.assertEqual([it.passed for it in self.policy.test(workspace=self.workspace)], [True, False])
        hosted = Policy.find(self.workspace, env=self.env, host="claude")
        self.assertEqual(hosted.check("g=make; $g", workspace=self.workspace).decision, "deny")

    def test_approvals_lift_an_ask_and_can_be_stored_and_taken_back(self) -> None:
        policy, first = Policy.parse('default = "ask"'), Approvals()
        first.remember(policy.check("git status -s"))
        first.remember(policy.check("git status -b"))
        approvals = Approvals.from_json(first.to_json())
        self.assertEqual(list(approvals), [Approval("bash", "git status *", None)])
        self.assertEqual(policy.check("git status", approvals=approvals).decision, "allow")
        approvals.remove(*approvals)
        self.assertEqual(policy.check("git status", approvals=approvals).decision, "ask")

    def test_analysis_needs_no_policy(self) -> None:
        analysis = analyze('cd src && cat main.rs "$X"', workspace=self.workspace, env={"ODD": "\udcff"})
        self.assertEqual(analysis.invocations[-1].words, ["cat", "main.rs", None])
        self.assertIn(
            ("read", f"{self.workspace}/src/main.rs"), [(it.access, it.path) for it in analysis.files]
        )

    def test_mistakes_are_ordinary_errors(self) -> None:
        with self.assertRaises(ShellscopeError) as caught:
            Policy.parse("\ndefualt = 'ask'", "p.toml")
        self.assertEqual((caught.exception.file, caught.exception.line), ("p.toml", 2))
        self.assertRaises(ShellscopeError, Policy.load, self.workspace / "missing.toml")
        self.assertRaises(ShellscopeError, Approvals.from_json, "{}")
        self.assertRaises(ShellscopeError, self.policy.check, "\ud800")
        self.assertRaises(ShellscopeError, self.policy.check, None)
        self.assertRaises(TypeError, bool, self.policy.check("ls"))

    def test_deep_input_on_a_small_stack_ends_no_process(self) -> None:
        self.addCleanup(threading.stack_size, threading.stack_size(128 << 10))
        with ThreadPoolExecutor(2) as pool:
            verdicts = list(pool.map(self.policy.check, ["echo $(" * n + ")" * n for n in (60, 50_000)]))
        self.assertEqual(verdicts[1].decision, "ask")
