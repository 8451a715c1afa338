"""Edits a configuration without moving its lines. It shares no code with the parser under test."""
import re
from collections.abc import Callable
from pathlib import Path

from .common import Record, Verdict, put

SETTING = re.compile(r'(?<!\S)([\w.]+)\s*[-+*/]?=\s*("[^"]*"|\S+)')


class Config:
    """One configuration file and its includes. Lines that are not edited stay byte for byte."""

    def __init__(self, directory: Path, name: str) -> None:
        self.directory, self.name = directory, name
        self.files: dict[str, list[list[str]]] = {}
        self.lines: list[list[str]] = []  # [raw text, logical text], in the order Slurm reads
        self.changes: list[str] = []
        self._read(name)

    def _read(self, name: str) -> None:
        path = self.directory / name
        if name in self.files or ".." in Path(name).parts or not path.is_file():
            return
        self.files[name], raw, text = [], "", ""
        for physical in (path.read_bytes().decode("latin-1") + "\n").split("\n"):
            raw += physical + "\n"
            text += re.sub(r"(\\.)|#.*", lambda m: m[1] or "", physical).rstrip()
            if (len(text) - len(text.rstrip("\\"))) % 2:
                text = text[:-1]
                continue
            line, raw, text = [raw, re.sub(r"\\(.)", r"\1", text)], "", ""
            self.files[name].append(line)
            self.lines.append(line)
            if match := re.match(r"(?i)include\s+(\S+)", line[1]):
                target = match[1].replace("%c", self.get("ClusterName").lower())
                if target.startswith("/") or ".." in Path(target).parts:
                    target = Path(target).name
                    if not (self.directory / target).is_file():
                        raise Verdict("environment", [f"included file not supplied: {match[1]}"])
                    self._replace(line, line[1].replace(match[1], target, 1))
                self._read(target)

    def _replace(self, line: list[str], text: str) -> None:
        if text != line[1]:  # Line numbers are kept, as Slurm's messages quote them.
            line[:] = re.sub(r"[\\#]", r"\\\g<0>", text) + "\n" * line[0].count("\n"), text

    def records(self) -> list[Record]:
        return [{k.lower(): v.strip('"') for k, v in SETTING.findall(t)} for _, t in self.lines]

    def values(self, keys: str) -> list[str]:
        return [v for r in self.records() for k, v in r.items() if re.fullmatch(f"(?i){keys}", k)]

    def get(self, key: str) -> str:
        return ["", *self.values(key)][-1]

    def edit(self, keys: str, change: Callable[[str], str | None], on: str = "") -> None:
        """Map the values of matching keys on lines that start with `on`; None drops a setting."""

        def substitute(match: re.Match[str]) -> str:
            key, old = match[1], match[2].strip('"')
            if not re.fullmatch(f"(?i){keys}", key) or (new := change(old)) == old:
                return match[0]
            self.changes.append(f"{key}: {old} -> {'(dropped)' if new is None else new}")
            return "" if new is None else f'{key}="{new}"' if " " in new else f"{key}={new}"

        for line in self.lines:
            if re.match(rf"(?i)\s*{on}", line[1]):
                self._replace(line, SETTING.sub(substitute, line[1]))

    def drop(self, keys: str, item: Callable[[str], object] = lambda _: True, on: str = "") -> None:
        """Drop settings, or only the matching items of their comma-separated values."""
        self.edit(keys, lambda v: ",".join(i for i in v.split(",") if not item(i)) or None, on)

    def set(self, key: str, value: str, merge: bool = False) -> None:
        """Set a global key. Merged items go first, because Slurm takes the first match."""
        if self.values(key):
            self.edit(key, lambda old: f"{value},{old}" if merge else value)
        elif self.name in self.files:
            self.files[self.name].append([f"{key}={value}\n", f"{key}={value}"])
            self.lines.append(self.files[self.name][-1])

    def write(self, directory: Path) -> None:
        for name, lines in self.files.items():
            put(directory / name, "".join(raw for raw, _ in lines))
