"""Each host is asked for the programs, plugins and folders that the files name."""

from harness import FleetTest, main, usually_on

PLUGINS = "$(scontrol show config | awk '$1 == \"PluginDir\" { print $3 }')"


class NeedsTest(FleetTest):
    def refused(self, lines, *patterns):
        self.assert_says(self.apply(self.conf + lines, "--no-rehearsal", status=1), r"refused \[needs\]",
                         *patterns)

    @usually_on("24.11")
    def test_programs_and_folders(self):
        fleet = self.cluster()
        fleet.write("n1", "/opt/prolog", "#!/bin/sh\n", "755")
        fleet.write("n2", "/opt/prolog", "#!/bin/sh\n", "644")
        fleet.write("n[1-2]", "/opt/private", "#!/bin/sh\n", "700")
        fleet.write("ctl", "/opt/dos", "#!/bin/sh\r\n", "755")
        self.refused("Prolog=/opt/prolog\nEpilog=/opt/epilog.d/*\nTaskProlog=/opt/private\n"
                     "PrologSlurmctld=/opt/dos\nHealthCheckProgram=/opt/nhc\nSlurmdLogFile=/logs/%n.log\n",
                     "n2: /opt/prolog, which Prolog names, cannot be run",
                     r"n\[1-2\]: /opt/epilog.d/\*, which Epilog names, matches no file",
                     "/opt/private, which TaskProlog names, cannot be run by ordinary users",
                     "ctl: /opt/dos, which PrologSlurmctld names, needs /bin/sh",
                     r"n\[1-2\]: /opt/nhc, .* does not exist",
                     "/logs, which SlurmdLogFile names, is no folder")

        (fleet.work / fleet.save("epilog.sh", "#!/usr/bin/tclsh9\n")).chmod(0o755)
        conf = self.conf + "Prolog=/opt/private\nEpilog=/etc/slurm/epilog.sh\n"
        self.refused(conf[len(self.conf):], "/usr/bin/tclsh9, which the first line of epilog.sh names")
        fleet.save("epilog.sh", "#!/bin/sh\n")
        self.apply(conf)
        self.confc("status", "slurm.conf")
        fleet.on("n2", "rm /opt/private")
        self.assert_says(self.confc("status", "slurm.conf", status=1), "n2: /opt/private, .* does not exist")
        self.assert_says(self.apply(conf + "KillWait=40\n", "--dry-run"),
                         r"warning \[needs\]: n2: /opt/private")

    def test_plugins_and_their_libraries(self):
        fleet = self.cluster()
        fleet.on("n1", f"rm {PLUGINS}/task_affinity.so")
        fleet.on("n2", "rm -rf /usr/lib/*/pmix2 /usr/lib/*/libpmix* /usr/lib/*/liblua5*")
        fleet.save("plugstack.conf", "optional /opt/spare.so\nrequired /opt/pyxis.so\n")
        fleet.save("cli_filter.lua", "\n")
        self.refused("TaskPlugin=affinity\nMpiDefault=pmix\nCliFilterPlugins=lua\n",
                     "n1: task_affinity.so, which TaskPlugin names, is not in /usr/lib",
                     r"n\S*2\S*: mpi_pmix.so, which MpiDefault names, (needs libpmix|is not in)",
                     "n2: cli_filter_lua.so, which CliFilterPlugins names, needs liblua",
                     r"n\[1-2\]: /opt/pyxis.so, which plugstack.conf names, does not exist")
        (fleet.work / "plugstack.conf").unlink()
        fleet.on("n1", f"rm {PLUGINS}/proctrack_linuxproc.so")
        self.refused("KillWait=40\n", "n1: proctrack_linuxproc.so")


if __name__ == "__main__":
    main()
