"""Opens the page of `confc simulate --html` in headless Chromium."""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import unittest
from html.parser import HTMLParser
from pathlib import Path

CONFC = os.environ.get("CONFC", str(Path(__file__).resolve().parents[2] / "build" / "confc"))
CONF = """ClusterName=c
SlurmctldHost=h
SchedulerType=sched/{}
NodeName=n[001-300] CPUs=1
PartitionName=p Nodes=ALL Default=YES
"""
NAME = "</td><script>document.title='run'</script><img src=x>&amp;"


class Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.attributes: set[str] = set()
        self.texts: list[str] = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.texts.append(data)


class PageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write_page(self, jobs: int) -> Path:
        rng = random.Random(1)
        lines = [f"at={job * 200} runs={rng.randint(60, 3000)} -t 60 -N{rng.choice([1, 2, 8, 150])} "
                 f'-J "{NAME}"' for job in range(jobs)]
        for scheduler in "builtin", "backfill":
            (self.folder / scheduler).mkdir()
            (self.folder / scheduler / "slurm.conf").write_text(CONF.format(scheduler))
        subprocess.run(
            [CONFC, "simulate", "backfill", "--against", "builtin", "--jobs", "-", "--html", "page.html"],
            input="\n".join(lines), text=True, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        return self.folder / "page.html"

    def chromium(self, *arguments: str) -> str:
        return subprocess.run(
            ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
             "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={self.folder}/profile", *arguments],
            check=True, capture_output=True, text=True, timeout=240).stdout

    def test_the_browser_shows_both_runs_and_names_stay_text(self):
        page = Page(self.chromium("--dump-dom", self.write_page(200).as_uri()))
        self.assertLessEqual({"Old: builtin", "New: backfill", "confc simulate: backfill", NAME},
                             set(page.texts))
        self.assertEqual(page.tags.count("svg"), 8)
        self.assertFalse({"script", "img", "link", "iframe"} & set(page.tags))
        self.assertFalse({"src", "href"} & page.attributes)

    def test_the_page_stays_small(self):
        self.assertLess(self.write_page(3000).stat().st_size, 600_000)


if __name__ == "__main__":
    if not shutil.which("chromium"):
        print("Left out the page's test, which needs chromium", file=sys.stderr)
        sys.exit(1 if os.environ.get("CI") == "true" else 77)
    unittest.main()
