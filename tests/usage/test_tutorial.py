"""Runs the commands of docs/tutorial.md that touch no host."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


class TutorialTest(unittest.TestCase):
    def test_its_commands_do_what_it_says(self):
        script = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text()))
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "live").mkdir()
        shutil.copy(ROOT / "examples/two-queues/slurm.conf", folder / "live")
        path = f"{Path(os.environ['CONFC']).parent}:{os.environ['PATH']}"
        done = subprocess.run(["sh", "-ec", script], cwd=folder, env=os.environ | {"PATH": path}, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn("32000 → 48000 on cpu[01-16]", done.stdout)
        self.assertIn("RealMemory=48000", (folder / "new/slurm.conf").read_text())


if __name__ == "__main__":
    unittest.main()
