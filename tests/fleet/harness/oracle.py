"""Asks tests/oracle about a set of files."""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Optional

from .base import REPOSITORY
from .trees import TREE, release_of

ORACLE = REPOSITORY / "tests" / "oracle" / "slurm-oracle"


def ask_oracle(files: dict[str, str], *options: str, cache: Optional[Path] = None) -> dict[str, Any]:
    """Loads the files, and places the jobs if there is a jobs.txt. `cache` is a folder for the answers."""
    question = json.dumps([release_of(TREE), options, files], sort_keys=True)
    saved = cache / f"{hashlib.sha256(question.encode()).hexdigest()}.json" if cache else None
    if saved and saved.exists():
        return json.loads(saved.read_text())
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        command = ["place", folder, f"{folder}/jobs.txt"] if "jobs.txt" in files else ["load", folder]
        done = subprocess.run([sys.executable, "-B", ORACLE, *command, *options],
                              capture_output=True, text=True)
    if done.returncode != 0:
        return {"verdict": "unanswered", "errors": [done.stderr.strip()]}
    if saved:
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(done.stdout)
    return json.loads(done.stdout)
