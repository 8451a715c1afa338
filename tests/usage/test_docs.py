"""Runs the commands of the manual and of each --help, and follows the manual's links.

A page's commands run in order, in a folder made from examples/two-queues, against that cluster on loopback.
Each must exit with 0, or `confc diff` with 1, unless its comment says "exits N" or "prints nothing". In a
`console` block, the lines below a command are its whole output.
"""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests" / "fleet"))
from harness import LoopbackFleet  # noqa: E402
from harness.base import PATIENCE  # noqa: E402

CONFC = os.path.abspath(os.environ.get("CONFC", ROOT / "build/confc"))
PAGES = {str(path.relative_to(ROOT)): path.read_text()
         for pattern in ("*.md", "docs/*.md", "examples/*.md", "schemas/**/*.md", "tests/**/*.md")
         for path in sorted(ROOT.glob(pattern))}
EXAMPLE = {name: (ROOT / "examples/two-queues" / name).read_text()
           for name in ("slurm.conf", "cluster.yaml", "jobs.txt")}
OLD = EXAMPLE["slurm.conf"].replace("32000", "16000")
CALL = re.compile(r"""^(?:[^#]*(?:[$:|&;(] |['"(]))? *(?:sudo |\w+=\S+ )*confc [-a-z]""")

# The confc on PATH. It adds what loopback needs, and keeps to one node unless the command names some.
WRAPPER = """#!/bin/sh
case "$1 $*" in
*--nodes* | history* | pull*) set -- "$@" {options} ;;
plan* | apply* | status* | rollback*) set -- "$@" {options} --nodes gpu01 ;;
esac
exec {confc} "$@"
"""

# The files that the commands name.
SITE = EXAMPLE | {
    "old/slurm.conf": OLD,
    "etc/slurm/slurm.conf": OLD.replace("cpu[01-16] S", "cpu[01-17] S"),
    "etc/slurm.conf": EXAMPLE["slurm.conf"],
    "templates/slurm.conf.j2": EXAMPLE["slurm.conf"] + "KillWait={{ kill_wait }}\n",
    "new/slurm.conf": EXAMPLE["slurm.conf"],
    "rendered/slurm.conf": EXAMPLE["slurm.conf"],
    "typical-jobs.txt": EXAMPLE["jobs.txt"],
    "now.json": (ROOT / "examples/snapshot.json").read_text(),
    "month.txt": "JobID|Partition|Submit|Elapsed|NNodes\n1|cpu_queue|1800000000|00:10:00|2\n"
                 "2|gpu_queue|1801000000|00:10:00|2\n",
    "events.txt": "NodeName|TimeStart|TimeEnd|State\ncpu01|1800000000|1800000300|DOWN\n",
    "train.sbatch": "#!/bin/sh\n#SBATCH -p gpu_queue -N2\nsrun train\n",
    **{name: (ROOT / "examples/google" / name).read_text() for name in ("blueprint.yaml", "director.json")},
    "slurm-cluster.yaml": "resources:\n- name: g1\n  properties: {cluster_name: g1, max_node_count: 10, "
                          "compute_machine_type: n1-standard-2}\n",
}
# The tutorial pulls its files. Only the release is there already, since loopback has no Slurm to ask.
TUTORIAL = "docs/tutorial.md"
OWN_SITES = {TUTORIAL: {".confc.yaml": "slurm_version: 22.05\n"}}

# By their start, the commands that cannot run here.
NOT_RUN = {
    "confc pull --controller head -o site --history": "it needs Slurm; simulation/test_real_slurm.py runs it",
    "confc snapshot": "it needs Slurm; fleet/test_live_queue.py runs it",
    "confc why 11 --controller": "it needs Slurm; fleet/test_live_queue.py runs it",
}

# What is put in the place of words that cannot be taken as they stand.
STAND_INS = {
    r"/etc/slurm\b": "etc/slurm",  # never this machine's own
    r" --user deploy| --sudo": "",  # loopback has one user; fleet/test_transaction.py runs these
    r"\b\d{14}\b": "$(confc history --controller head | awk 'NR == 2 { print $1 }')",  # a run that exists
    r"\{\{ '--dry-run' if ansible_check_mode else '--yes' \}\}": "--yes",
}

# Output that a page shows without its command: by the page and the block's start, the files and the command.
ONE_NODE = {
    "slurm.conf": "ClusterName=c\nSlurmctldHost=h\nSelectType=select/cons_tres\nGresTypes=gpu\n"
                  "SelectTypeParameters=CR_Core_Memory\nDefMemPerCPU=100\n"
                  "NodeName=n1 Sockets=1 CoresPerSocket=4 RealMemory=8000 Gres=gpu:2\n"
                  "PartitionName=p Nodes=n1 Default=YES\n",
    "gres.conf": "Name=gpu File=/dev/nvidia[0-1]\n",
    "jobs.txt": "-n2 --gres=gpu:1 -t30\n--array=1,2,7-9\n",
}
EXCERPTS = {
    ("docs/jobs.md", "JOB "): (ONE_NODE, "confc place slurm.conf --jobs jobs.txt"),
    ("docs/jobs.md", "NODE "): (ONE_NODE, "confc place slurm.conf --jobs jobs.txt --map"),
    ("docs/lint.md", '{"diagnostics"'): (
        {"slurm.conf": "ClusterName=c\nSlurmctldHost=h\nNodeName=n1 RealMemory=8000\n"
                       "PartitionName=p Nodes=n1 Default=YES\n" + "\n" * 5 + "MaxJobCount: 20000\n"},
        "confc lint slurm.conf --format json  # exits 1"),
}


class Command(NamedTuple):
    line: str
    output: str = ""  # empty where the page shows none


def blocks_of(text):
    found = re.findall(r"(?ms)^ *```(\w*)\n(.*?)^ *```$", text)
    return [(language, textwrap.dedent(body)) for language, body in found]


def commands_in(language, body):
    """All the commands of a block that calls confc."""
    calls = [line for line in body.splitlines() if CALL.search(line)]
    if not calls:
        return []
    if language == "console":
        return [Command(*pair) for pair in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", body)]
    if language == "yaml":
        return [Command(line.split(": ", 1)[1]) for line in calls]
    return [Command(line) for line in body.replace("\\\n", "").splitlines() if line.strip()]


def help_examples():
    def help_of(*words):
        return subprocess.check_output([CONFC, *words, "--help"], text=True)

    names = re.findall(r"(?m)^  (\w+)  ", help_of())
    return {" ".join(["confc", *words, "--help"]):
            commands_in("sh", textwrap.dedent(help_of(*words).split("\nExample:\n")[1]))
            for words in [[], *([name] for name in names)]}


def expected_status(line):
    if stated := re.search(r"#.*\bexits (\d)", line):
        return int(stated[1])
    return int(line.startswith("confc diff") and "prints nothing" not in line and "||" not in line)


class CommandsTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.fleet = fleet = cls.enterClassContext(LoopbackFleet("head,gpu[01-08]"))
        with fleet.ssh_config.open("a") as file:  # whatever other host a page may name is not tried
            file.write(f"Host * {' '.join('!' + host for host in fleet.hosts)}\n  ProxyCommand false\n")
        wrapper = fleet.work / "confc"
        wrapper.write_text(WRAPPER.format(options=shlex.join(fleet.options()), confc=shlex.quote(CONFC)))
        wrapper.chmod(0o755)
        cls.env = {"PATH": f"{fleet.work}:{os.environ['PATH']}", "HOME": str(fleet.work),
                   "EMAIL": "test@example.org", "GIT_AUTHOR_NAME": "test", "GIT_COMMITTER_NAME": "test"}

    def lay_out(self, files):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.run_line("git init -b main && git add . && git commit -m Start && git branch origin/main")
        if "etc/slurm.conf" in files:  # a change that is not committed
            (self.folder / "etc/slurm.conf").write_text(OLD)

    def run_line(self, line):
        script = line
        for pattern, stand_in in STAND_INS.items():
            script = re.sub(pattern, stand_in, script)
        self.assertRegex(script, r"^(confc|echo|git|sed) ", "another program might change this machine")
        self.assertNotRegex(script, r"[ =>'\"][/~]\w*/", "a path outside the test's folder needs a stand-in")
        done = subprocess.run(["sh", "-c", script], cwd=self.folder, env=self.env, input="yes\n", text=True,
                              capture_output=True, timeout=PATIENCE)
        self.assertEqual(done.returncode, expected_status(line), f"\n$ {line}\n{done.stdout}{done.stderr}")
        return done.stdout

    def run_page(self, name, commands):
        self.lay_out(OWN_SITES.get(name, SITE))
        lines = "\n".join(command.line for command in commands)
        if "examples/" in lines:
            shutil.copytree(ROOT / "examples", self.folder / "examples")
        shutil.rmtree(self.fleet.state / "journal", ignore_errors=True)
        for host in self.fleet.hosts:
            for file in self.fleet.folder(host).glob("slurm/*"):
                file.unlink()
            (self.fleet.folder(host) / "slurm/slurm.conf").write_text(
                EXAMPLE["slurm.conf"] if name == TUTORIAL else OLD)
        if re.search("confc (status|history|rollback)", lines) and "confc apply" not in lines:
            self.run_line("confc apply slurm.conf")
        for line, shown in commands:
            if line.startswith(tuple(NOT_RUN)):
                continue
            output = self.run_line(line)
            if shown or "prints nothing" in line:
                self.assertEqual(output.strip(), shown.strip(), line)
        if "confc apply" in lines:
            self.assertIn("applied", self.run_line("confc history --controller head"))

    def test_pages(self):
        pages = {name: [command for block in blocks_of(text) for command in commands_in(*block)]
                 for name, text in PAGES.items()}
        self.assertTrue(pages["README.md"] and pages["docs/tutorial.md"] and pages["docs/ansible.md"])
        for name, commands in pages.items():
            if commands:
                with self.subTest(name):
                    self.run_page(name, commands)

    def test_help(self):
        examples = help_examples()
        self.assertEqual(len(examples), 1 + len(list(ROOT.glob("cli/commands/*.cpp"))))
        for name, commands in examples.items():
            with self.subTest(name):
                self.assertTrue(commands)
                self.run_page(name, commands)

    def test_output_shown_without_its_command(self):
        for (name, start), (files, line) in EXCERPTS.items():
            with self.subTest(name, start=start):
                [(language, shown)] = [each for each in blocks_of(PAGES[name]) if each[1].startswith(start)]
                self.lay_out(files)
                output = self.run_line(line)
                if language == "json":
                    self.assertEqual(json.loads(output), json.loads(shown))
                else:
                    self.assertLessEqual(set(shown.splitlines()), set(output.splitlines()), output)

    def test_whole_specs_and_settings_are_read(self):
        found = [(name, body) for name, text in PAGES.items() for language, body in blocks_of(text)
                 if language == "yaml" and body.startswith(("version:", "fleet:"))]
        self.assertTrue(found)
        for name, body in found:
            with self.subTest(name):
                file = "cluster.yaml" if "\nname:" in body else ".confc.yaml"
                self.lay_out(SITE | {"common.sh": "", file: body})
                self.run_line("confc lint cluster.yaml" if file == "cluster.yaml" else "confc show .")


class ReferencesTest(unittest.TestCase):
    def prose(self, text):
        return re.sub(r"(?ms)^ *```.*?^ *```$", "", text)

    def test_links_resolve(self):
        for name, text in PAGES.items():
            for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", self.prose(text)):
                with self.subTest(name, link=f"{path}#{anchor}"):
                    target = (ROOT / name).parent / path if path else ROOT / name
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"(?m)^#+ (.*)", self.prose(target.read_text()))
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                                               for heading in headings])

    def test_the_readme_links_to_every_page(self):
        for path in ROOT.glob("docs/*.md"):
            self.assertIn(f"(docs/{path.name})", PAGES["README.md"])

    def test_the_paths_named_exist(self):
        folders = "cli|cmake|compiler|docs|examples|grammar|rollout|scheduler|schemas|tests|tools"
        for name, text in PAGES.items():
            for path in re.findall(rf"`((?:{folders})/[\w./-]*)[` ]", self.prose(text)):
                with self.subTest(name, path=path):
                    self.assertTrue((ROOT / path).exists())


if __name__ == "__main__":
    unittest.main()
