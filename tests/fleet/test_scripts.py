"""Prologs and plugstack.conf, as real daemons and users meet them."""

from harness import FleetTest, main, slurm_conf, usually_on


def logs(word):
    return f"#!/bin/sh\necho {word} >>/tmp/ran\n"


class ScriptTest(FleetTest):
    @usually_on("24.11")
    def test_a_job_runs_each_prolog_once_and_users_can_submit_after_a_rollout_from_a_private_clone(self):
        conf = slurm_conf("ctl", "n1", Prolog="/etc/slurm/prolog.d/*")
        fleet = self.cluster(conf, "n1")
        for name in ("a", "a.bak20260101000000", "retired"):
            fleet.write("ctl,n1", f"/etc/slurm/prolog.d/{name}", logs("old-" + name), "755")
        fleet.save("slurm.conf", conf)
        fleet.save("cgroup.conf", fleet.read("ctl", "/etc/slurm/cgroup.conf"))
        fleet.save("prolog.d/a", logs("a"))
        fleet.save("prolog.d/b", logs("b"))
        fleet.save("plugstack.conf", "include plugstack.conf.d/*\n")
        fleet.save("plugstack.conf.d/none", "# nothing\n")
        fleet.admin("chmod -R go-rwx .; chmod u+x prolog.d/*")
        self.apply(conf, "--prune")
        fleet.on("n1", "rm /tmp/ran")  # the proof has run them too
        fleet.slurm("cd /tmp; setpriv --reuid deploy --regid users --clear-groups srun true")
        self.assertEqual(sorted(fleet.read("n1", "/tmp/ran").split()), ["a", "b"])

        slurmd = fleet.main_pid("n1", "slurmd")
        fleet.save("prolog.d/b", logs("c"))
        self.apply(conf)
        self.assertEqual(fleet.main_pid("n1", "slurmd"), slurmd)
        self.confc("status", "slurm.conf")


if __name__ == "__main__":
    main()
