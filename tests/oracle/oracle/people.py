"""The users who submit jobs in the sandbox, and their groups."""
import re
import shlex
from dataclasses import dataclass, field

from .common import SUBMITTER_UID

FIRST_UID = 2000


def option(words: list[str], name: str) -> str:
    return next((word.partition("=")[2] for word in words if word.startswith(f"{name}=")), "")


@dataclass
class People:
    uids: dict[str, int] = field(default_factory=lambda: {"submitter": SUBMITTER_UID})
    groups: dict[str, list[str]] = field(default_factory=dict)  # A user who is not here is in every group.

    @classmethod
    def named_in(cls, jobs: list[str], script: str, reservations: str) -> "People":
        people = cls()
        lists = re.findall(r"(?im)^add user (\S+)", script) + re.findall(r"(?i)\bUsers=(\S+)", reservations)
        names = {name.lstrip("-") for items in lists for name in items.split(",")}
        for words in (shlex.split(job, True) for job in jobs):
            names.add(user := option(words, "--uid"))
            if groups := option(words, "--gid"):
                people.groups[user or "submitter"] = groups.split(",")
        people.uids |= {name: uid for uid, name in enumerate(sorted(names - {"", "root"}), FIRST_UID)}
        return people

    def members(self, group: str) -> list[str]:
        return [user for user in self.uids if group in self.groups.get(user, [group])]

    def submission(self, job: str) -> tuple[int, list[str]]:
        """Who runs sbatch, and with which options. Only root may pass it --uid and --gid."""
        words = shlex.split(job, True)
        user = option(words, "--uid") or "submitter"
        return self.uids.get(user, 0), [word for word in words if not word.startswith(("--uid=", "--gid="))]
