"""What the tests of the examples share."""
import os
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SPECS = sorted(REPOSITORY.glob("examples/*/cluster.yaml"))
CONFC = os.environ.get("CONFC", str(REPOSITORY / "build/confc"))
IN_CI = os.environ.get("CI") == "true"


def cannot_run(reason):
    print(f"cannot run: {reason}")
    sys.exit(1 if IN_CI else 77)
