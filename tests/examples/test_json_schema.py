"""Puts the same specs to confc and to an independent validator that reads schemas/cluster.schema.json."""
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from common import CONFC, REPOSITORY, SPECS, cannot_run

try:
    import jsonschema
    import yaml
except ImportError as error:
    cannot_run(f"{error}; install python3-jsonschema and python3-yaml")

SCHEMA = json.loads((REPOSITORY / "schemas/cluster.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
VALUES = [
    4, True, None, "1.5GiB", "1h30m", "1:00:00", "cores", "v100:4", "22.05", "a\nb", ["cores"], {"count": 1},
]
PATHS = """
    name slurm_version settings.MailProg settings.mailprog settings.NodeName cgroups.constrain fleet.sudo
    node_sets.n.cpus node_sets.n.memory node_sets.n.gpus node_sets.n.features node_sets.n.MaxTime
    partitions.p.default partitions.p.max_time partitions.p.sharing
""".split()


def confc_reads(spec):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cluster.yaml")
        path.write_text(json.dumps(spec))
        done = subprocess.run([CONFC, "lint", path], capture_output=True, text=True)
        return done.returncode in (0, 1) and "[invalid-spec]" not in done.stdout + done.stderr


class SchemaTest(unittest.TestCase):
    def test_the_schema_is_one(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)

    def test_the_examples_are_valid(self):
        for path in SPECS:
            VALIDATOR.validate(yaml.safe_load(path.read_text()))

    def test_both_accept_the_same_values(self):
        for path in PATHS:
            for value in VALUES:
                spec = value
                for name in reversed(path.split(".")):
                    spec = {name: spec}
                spec["version"] = 1
                with self.subTest(spec=spec):
                    self.assertEqual(VALIDATOR.is_valid(spec), confc_reads(spec))


if __name__ == "__main__":
    unittest.main()
