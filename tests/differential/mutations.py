"""Single mistakes, made at random in a configuration that works."""
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import yaml

Files = dict[str, str]

PAIR = re.compile(r'(\w+)=("[^"]*"|\S*)')
SCOPES = {
    "slurm.conf": {
        "": "slurm",
        "NodeName": "node",
        "PartitionName": "partition",
        "NodeSet": "node_set",
        "DownNodes": "down_nodes",
    },
    "gres.conf": {"": "gres", "Name": "gres_line", "NodeName": "gres_line"},
    "topology.conf": {"": "topology", "SwitchName": "switch_line", "BlockName": "block"},
}
ODD_VALUES = [
    '""',
    *"""0 1 2 3 -1 010 0x10 1k 16G 1.5 1,000 65536 4294967296 UNLIMITED INFINITE NONE ALL DEFAULT
    YES no on x 30:00 1-0 1:2:3:4 2h 0-1 0-99 a,b n[1-2] /tmp/x CLOUD DOWN FUTURE UP""".split(),
]
ORDINARY_VALUES = {"boolean": ["YES", "NO"], "time": ["10", "1:00:00"], "path": ["/opt/site/x"]}


def read_keys(folder: Path) -> dict[str, dict[str, list[str]]]:
    """By scope, the keys of every release, each with some values that are meant for it."""
    keys: dict[str, dict[str, list[str]]] = {}
    for path in sorted(folder.glob("*.yaml")):
        for scope, entries in yaml.load(path.read_text(), yaml.BaseLoader).items():
            for name, facts in entries.items():
                words = [v["name"] if isinstance(v, dict) else v.split()[0] for v in facts.get("values", [])]
                prefix = f"{facts['kind']}/" if "kind" in facts else ""
                values = [prefix + word + "4" * word.endswith("=") for word in words]
                if "opens" not in facts:
                    keys.setdefault(scope, {})[name] = values or ORDINARY_VALUES.get(
                        facts.get("type"), ["2", "300"]
                    )
    return keys


@dataclass
class Target:
    """The line to change, and what a mutation may draw on."""

    random: Random
    line: str
    others: list[str]
    top_keys: dict[str, list[str]]
    line_keys: dict[str, list[str]]

    def change_pair(self, change: Callable[[str, str], str]) -> str:
        pairs = list(PAIR.finditer(self.line))
        if not pairs:
            return self.line
        pair = self.random.choice(pairs)
        return self.line[: pair.start()] + change(pair[1], pair[2]) + self.line[pair.end():]

    def value_for(self, key: str) -> str:
        meant = (self.top_keys | self.line_keys).get(key)
        return self.random.choice(meant if meant and self.random.random() < 0.6 else ODD_VALUES)

    def new_pair(self, keys: dict[str, list[str]]) -> str:
        key = self.random.choice(sorted(keys))
        return f"{key}={self.value_for(key)}"

    def mistype(self, text: str) -> str:
        at = self.random.randrange(len(text) or 1)
        typed = self.random.choice(
            ["", "", text[at:at + 1] * 2, text[at:at + 1].swapcase(), *' ,:-[]"#=\\0']
        )
        return text[:at] + typed + text[at + 1:]

    def renumber(self, text: str) -> str:
        numbers = list(re.finditer(r"\d+", text))
        if not numbers:
            return text
        found = self.random.choice(numbers)
        old = int(found[0])
        new = self.random.choice([0, max(old - 1, 0), old + 1, old * 2, old // 2])
        return (
            f"{text[:found.start()]}{new:0{len(found[0]) if found[0][0] == '0' else 1}}{text[found.end():]}"
        )


# Each gives the text that replaces the line, and has a weight.
MUTATIONS: list[tuple[int, Callable[[Target], str]]] = [
    (1, lambda t: ""),
    (1, lambda t: f"{t.line}\n{t.line}"),
    (1, lambda t: f"{t.line} {t.random.choice(t.others)}"),
    (1, lambda t: f"{t.line}\n{t.renumber(t.line)}"),
    (1, lambda t: t.change_pair(lambda key, value: "")),
    (
        1,
        lambda t: t.change_pair(
            lambda key, value: key + t.random.choice([": ", " ", " = ", "+=", "=="]) + value
        ),
    ),
    (1, lambda t: t.change_pair(lambda key, value: f"{t.mistype(key)}={value}")),
    (1, lambda t: t.change_pair(lambda key, value: f"{key.lower()}={value.swapcase()}")),
    (3, lambda t: t.change_pair(lambda key, value: f"{key}={t.mistype(value)}")),
    (3, lambda t: t.change_pair(lambda key, value: f"{key}={t.value_for(key)}")),
    (3, lambda t: t.renumber(t.line)),
    (4, lambda t: f"{t.line} {t.new_pair(t.line_keys)}" if t.line_keys else t.line),
    (5, lambda t: f"{t.line}\n{t.new_pair(t.top_keys)}"),
]


def mutate(
    files: Files, keys: dict[str, dict[str, list[str]]], random: Random
) -> Iterator[tuple[str, Files]]:
    """Endless variants of the files, each with one line changed, and a description of the change."""
    places = [
        (name, index)
        for name, text in sorted(files.items())
        if name != "cgroup.conf"
        for index, line in enumerate(text.splitlines())
        if line.strip() and not line.startswith("#")
    ]
    while True:
        name, index = random.choice(places)
        lines = files[name].splitlines()
        line = lines[index]
        scopes = SCOPES.get(name, SCOPES["slurm.conf"])
        others = [other for other in lines if PAIR.match(other)]
        target = Target(
            random,
            line,
            others,
            keys.get(scopes[""]) or keys["slurm"],
            keys.get(scopes.get(line.split("=")[0], ""), {}),
        )
        weights, mutations = zip(*MUTATIONS)
        lines[index] = random.choices(mutations, weights)[0](target)
        if lines[index] != line:
            yield f"{name}:{index + 1}: {line!r} became {lines[index]!r}", files | {
                name: "\n".join(lines) + "\n"
            }
