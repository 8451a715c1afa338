"""Holds a rollout at a chosen moment, so that a test can act there without racing it."""

from .base import Fleet, wait_until

# It stands before the real systemctl on the PATH. The gate holds only the first call that it matches.
WRAPPER = """#!/bin/sh
/usr/bin/systemctl "$@"
status=$?
if [ "$*" = "$(cat /run/gate 2>/dev/null)" ] && mkdir /run/gated 2>/dev/null; then
  while [ -e /run/gate ]; do sleep 0.1; done
fi
exit $status
"""


class Gate:
    """`systemctl ARGUMENTS` on the host does its work, but returns only once the gate is opened."""

    def __init__(self, fleet: Fleet, host: str, arguments: str) -> None:
        self._fleet = fleet
        self._host = host
        fleet.write(host, "/usr/local/sbin/systemctl", WRAPPER, "755")
        fleet.write(host, "/run/gate", arguments)

    def await_arrival(self) -> None:
        wait_until(lambda: self._fleet.succeeds(self._host, "test -d /run/gated"), "confc is at the gate")

    def open(self) -> None:
        self._fleet.on(self._host, "rm /run/gate")
