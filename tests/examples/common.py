"""What the tests of the examples share."""
import os
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SPECS = sorted(REPOSITORY.glob("examples/*/cluster.yaml"))
CONFC = os.environ.get("CONFC", str(REPOSITORY / "build/confc"))

sys.path.insert(0, str(REPOSITORY / "tests" / "fleet"))

from harness.trees import cannot_run, required_release  # noqa: E402, F401
