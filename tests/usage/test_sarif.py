"""Validates lint's SARIF against the OASIS schema."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

SCHEMA = Path(os.environ.get("CONFC_SARIF_SCHEMA", "/nonexistent"))


class SarifTest(unittest.TestCase):
    def lint(self, text, name="slurm.conf"):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "my site").mkdir()
            Path(folder, "my site", name).write_bytes(text)
            done = subprocess.run([os.environ["CONFC"], "lint", "my site", "--format", "sarif"], cwd=folder,
                                  capture_output=True)
        log = json.loads(done.stdout)
        jsonschema.validate(log, json.loads(SCHEMA.read_text()), format_checker=jsonschema.FormatChecker())
        return log["runs"][0]

    def test_findings_name_their_rule_and_place(self):
        run = self.lint(b"ClusterName=demo\nSlurmctldHost=ctl1\nKillWait: 3\nMinJobAge=caf\xe9\n")
        result = next(r for r in run["results"] if r["ruleId"] == "syntax")
        self.assertEqual(run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], "syntax")
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "my%20site/slurm.conf")
        self.assertEqual(place["region"], {"startLine": 3, "startColumn": 1, "endColumn": 12})

    def test_a_specs_mistakes_are_results_with_their_second_places(self):
        run = self.lint(b"version: 1\ncolour: red\nname: a\nsettings: {ClusterName: b}\n", "cluster.yaml")
        self.assertEqual([r["ruleId"] for r in run["results"]], ["invalid-spec"] * 2)
        other = run["results"][1]["relatedLocations"][0]
        self.assertEqual(other["physicalLocation"]["region"]["startLine"], 3)

    def test_unreadable_input_is_a_failed_run(self):
        self.assertFalse(self.lint(b"\0\0\0\0")["invocations"][0]["executionSuccessful"])

    def test_an_empty_file_is_one_result(self):
        self.assertEqual([r["level"] for r in self.lint(b"")["results"]], ["error"])


if __name__ == "__main__":
    if not SCHEMA.is_file() or not SCHEMA.stat().st_size:
        print("CONFC_SARIF_SCHEMA names no schema; ./dev test sets it")
        sys.exit(1 if os.environ.get("CI") == "true" else 77)
    unittest.main()
