"""No bad value that lint passes leaves a busy cluster broken, and no harmless edit is refused.

A few keys run by default, and all of them with CONFC_ALL=1. CONFC_SEED chooses each key's value, and
CONFC_KEYS=Prolog,SlurmdPort tries every value of those keys.
"""

import json
import os
import random
import sys
from collections import Counter

from bad_values import SITE_FILES, keys_of
from harness import EVERYTHING, FleetTest, main, slurm_conf, usually_on
from harness.base import run
from harness.slurm import CGROUP_CONF

USUAL_KEYS = "SrunProlog", "TaskProlog", "MaxJobCount", "PluginDir"
CHOSEN_KEYS = os.environ.get("CONFC_KEYS", "").split(",") if os.environ.get("CONFC_KEYS") else []
SRUN = "cd /tmp; timeout 40 setpriv --reuid deploy --regid users --init-groups srun -N2 hostname 2>&1"

HARMLESS = [
    ("slurm", "KillWait", "40"), ("slurm", "MaxJobCount", "20000"), ("slurm", "SlurmctldDebug", "debug"),
    ("slurm", "Licenses", "matlab:4"), ("slurm", "Prolog", "/bin/true"), ("slurm", "Epilog", "/bin/true"),
    ("slurm", "TaskProlog", "/bin/true"), ("slurm", "MpiDefault", "pmi2"),
    ("slurm", "SlurmctldLogFile", "/var/log/slurm/slurmctld.log"),
    ("slurm", "SlurmdLogFile", "/var/log/slurm/%n.log"), ("slurm", "PriorityType", "priority/multifactor"),
    ("slurm", "JobSubmitPlugins", "all_partitions"), ("slurm", "EnforcePartLimits", "ALL"),
    ("slurm", "SrunPortRange", "60001-63000"), ("slurm", "HealthCheckProgram", "/bin/true"),
    ("node", "Features", "fast"), ("node", "RealMemory", "1200"), ("partition", "MaxTime", "7-0"),
    ("partition", "AllowGroups", "users,root"), ("cgroup", "AllowedRAMSpace", "95"),
]


def files_with(edits):
    """slurm.conf and cgroup.conf, with each (scope, key, value) set."""
    def of(scope, **usual):
        return usual | {key: value for place, key, value in edits if place == scope}

    def line(scope, **usual):
        return " ".join(f"{key}={value}" for key, value in of(scope, **usual).items())

    conf = slurm_conf("ctl", "", line("node", NodeName="n[1-2]", CPUs="2", RealMemory="1000"),
                      line("partition", PartitionName="main", Nodes="ALL", Default="YES"),
                      "PartitionName=wide Nodes=ALL PriorityTier=0", **of("slurm"))
    return {"slurm.conf": conf, "cgroup.conf": CGROUP_CONF + line("cgroup").replace(" ", "\n")}


class BusyFleetTest(FleetTest):
    def start(self):
        """Half of each node is taken, and jobs wait for several reasons."""
        fleet = self.cluster(files_with([])["slurm.conf"])
        for name, (text, mode) in SITE_FILES.items():
            fleet.write(fleet.hosts, f"/opt/site/{name}", text, mode)
        self.running = [fleet.submit("-t 1-0 -w n1"), fleet.submit("-t 1-0 -w n2")]
        self.waiting = [fleet.submit(f"-t 60 {options}", "PENDING")
                        for options in ("-p wide -N2 --exclusive", "--hold", "--begin=now+1day")]

    def save(self, edits):
        for name, text in files_with(edits).items():
            self.fleet.save(name, text)

    def roll_out(self, *options):
        done = self.fleet.confc("apply", "slurm.conf", "--yes", "--format", "json", *options)
        self.assertIn(done.returncode, (0, 1), done.stdout[-1500:] + done.stderr)
        return json.loads(done.stdout)

    def assert_works(self):
        # What the first job's epilog does to a node, only the second finds out.
        for _ in 1, 2:
            output = self.fleet.slurm(SRUN + " || sinfo -R", check=False)
            self.assertLessEqual({"n1", "n2"}, set(output.splitlines()), output)
        self.assert_running(self.running)
        jobs = self.fleet.jobs()
        self.assertEqual([jobs[job].state for job in self.waiting], ["PENDING"] * len(self.waiting))

    def passes_lint(self, edit):
        self.save([edit])
        lint = [self.fleet.binary, "lint", str(self.fleet.work / "slurm.conf"), "--slurm-version",
                self.release]
        return files_with([edit]) != files_with([]) and run(lint, check=False).returncode == 0

    def try_value(self, edit):
        """Returns how the rollout ended, and leaves the cluster on its first files."""
        self.save([edit])
        result = self.roll_out("--timeout", "30")
        self.assert_works()
        guards = sorted({each["guard"] for each in result.get("findings", []) if each["level"] == "refusal"})
        if result["result"] == "applied":
            self.save([])
            # Going back may look as risky as going forth did not, as when a limit falls again.
            self.assertEqual(self.roll_out("--allow-job-loss", "--no-rehearsal")["result"], "applied")
        self.assert_holds(self.conf)
        return result["result"], ",".join(guards)

    def edits_to_try(self, key):
        values = key.values[:]
        random.Random(f"{os.environ.get('CONFC_SEED', 1)} {key.name}").shuffle(values)
        edits = (edit for value in values if self.passes_lint(edit := (key.scope, key.name, value)))
        return list(edits) if CHOSEN_KEYS else [edit for edit in [next(edits, None)] if edit]

    @usually_on("24.11")
    def test_bad_values(self):
        self.start()
        names = CHOSEN_KEYS or (None if EVERYTHING else USUAL_KEYS)
        endings = Counter()
        for key in keys_of(self.release):
            if names and key.name not in names:
                continue
            edits = self.edits_to_try(key)
            endings["keys of which lint passes no value"] += not edits
            for edit in edits:
                try:
                    ending = self.try_value(edit)
                except AssertionError as error:
                    ending = "broken", str(error)
                endings[ending[0]] += 1
                print(f"{key.name}={edit[2]} ({key.scope}):", *ending, file=sys.stderr)
                if ending[0] == "broken":
                    self.doCleanups()
                    self.start()
        print(f"Slurm {self.release}: {dict(endings)}", file=sys.stderr)
        self.assertEqual(endings["broken"], 0)
        self.assertGreaterEqual(endings["refused"] + endings["rolled-back"], 0 if CHOSEN_KEYS else 3)

    @usually_on("24.11")
    def test_harmless_edits(self):
        """Each on top of those before it; by default, all in one rollout."""
        self.start()
        for count in range(1 if EVERYTHING else len(HARMLESS), len(HARMLESS) + 1):
            self.save(HARMLESS[:count])
            result = self.roll_out("--strategy", "auto" if count % 2 else "stop-start")
            self.assertEqual((result["result"], result["rehearsal"]["outcome"]), ("applied", "held"),
                             (HARMLESS[count - 1], result["findings"], result.get("problems")))
        self.assert_works()


if __name__ == "__main__":
    main()
