# SPDX-License-Identifier: GPL-2.0
"""One of the user's tunnels, as strongSwan and the kernel describe it."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address, ip_network
from pathlib import Path
from typing import Any, NamedTuple

Section = dict[str, Any]


class Refusal(Exception):
    """Why there will be no figures."""


def run(*command: str, check: bool = True) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=20)
    if check and done.returncode:
        raise Refusal(f"'{' '.join(command)}' failed:\n{(done.stdout + done.stderr)[-600:]}")
    return done.stdout


def ask_swanctl(listing: str) -> list[tuple[str, Section]]:
    """A connection's name and section, for each item. Debian 12 has no Python vici."""
    events: list[Section] = []
    nesting: list[Any] = []
    for line in map(str.strip, run("swanctl", listing, "--pretty").splitlines()):
        key, has_value, value = line.partition(" = ")
        if not nesting:
            if line.endswith(" event {"):
                nesting.append({})
                events.append(nesting[0])
        elif line in ("}", "]"):
            nesting.pop()
        elif isinstance(nesting[-1], list):
            nesting[-1].append(line)
        elif value == "[":
            nesting.append(nesting[-1].setdefault(key, []))
        elif has_value:
            nesting[-1][key] = value
        elif line.endswith(" {"):
            nesting.append(nesting[-1].setdefault(line.removesuffix(" {"), {}))
    return [item for event in events for item in event.items()]


def covers(selectors: list[str], address: str) -> bool:
    """A selector of one protocol or port does not count, since iperf3 needs TCP and UDP."""
    wanted = ip_address(address)
    for ends in (text.split("..") for text in selectors if re.fullmatch(r"[\da-f.:/]+", text)):
        first, last = ip_network(ends[0], False)[0], ip_network(ends[-1], False)[-1]
        if first.version == wanted.version and int(first) <= int(wanted) <= int(last):
            return True
    return False


def sas_for(peer: str) -> Iterator[tuple["Tunnel", Section]]:
    for connection, ike_sa in ask_swanctl("--list-sas"):
        for sa in ike_sa["child-sas"].values():
            if sa.get("protocol") == "ESP" and covers(sa["remote-ts"], peer):
                yield Tunnel(connection, sa["name"], peer), sa


class Tunnel(NamedTuple):
    connection: str
    child: str
    peer: str

    def __str__(self) -> str:
        return f"{self.connection}/{self.child}"

    def sas(self) -> list[Section]:
        """There are several while the child is rekeyed, and if each CPU has one."""
        return [sa for tunnel, sa in sas_for(self.peer) if tunnel == self]

    def source(self) -> str:
        """One of this machine's addresses from which traffic enters the tunnel."""
        selectors = self.sas()[-1]["local-ts"]
        routes = run("ip", "route", "get", self.peer)
        for address in re.findall(r" (?:src|inet6?) ([^/ ]+)", routes + run("ip", "address")):
            if (":" in address) == (":" in self.peer) and covers(selectors, address):
                return str(address)
        raise Refusal(f"{self} takes traffic from {' '.join(selectors)}; add such an address here")

    def transform(self) -> str:
        sa = self.sas()[-1]
        cipher = "-".join(sa[key] for key in ("encr-alg", "encr-keysize") if key in sa)
        return f"{cipher}/{sa['integ-alg']}" if "integ-alg" in sa else cipher

    def driver(self) -> str:
        """The kernel tells only which drivers have users, not which SA uses which."""
        spi = "0x" + self.sas()[-1]["spi-out"]
        state = run("ip", "xfrm", "state", "list", "nokeys", "spi", spi)
        cipher = re.escape(re.findall(r"^\s*(?:aead|enc) (\S+)", state, re.M)[0])
        # ESP's transforms are wrapped in a generator of IVs, and one reference is the kernel's own.
        in_use = rf"name +: \w+iv\(.*{cipher}.*\ndriver +: (.*)\n.*\n.*\nrefcnt +: (?!1\n)"
        return " or ".join(re.findall(in_use, Path("/proc/crypto").read_text())) or "unknown"

    @contextmanager
    def up(self) -> Iterator[None]:
        """Bring the child up unless it is, and afterwards undo just that."""
        if self.sas():
            yield
            return
        before = dict(ask_swanctl("--list-sas")).get(self.connection, {})
        # A request that is queued on such an SA could not be taken back.
        if before.get("state") == "CONNECTING":
            raise Refusal(f"charon is still trying to reach the far end of {self.connection}")
        try:
            names = "--ike", self.connection, "--child", self.child
            run("swanctl", "--initiate", *names, "--timeout", "10")
            if not self.sas():
                raise Refusal(f"{self} has no ESP SA for {self.peer}")
            yield
        finally:
            targets = [("--child-id", sa["uniqueid"]) for sa in self.sas()]
            now = dict(ask_swanctl("--list-sas")).get(self.connection)
            if now and not before and len(now["child-sas"]) == len(targets):
                targets = [("--ike-id", now["uniqueid"])]
            for target in targets:
                run("swanctl", "--terminate", "--force", *target, "--timeout", "3", check=False)


def find_tunnel(peer: str, name: str) -> Tunnel:
    """Without a name, the child that is up for this address, or else the one that could be."""
    configured = {
        Tunnel(connection, child, peer)
        for connection, section in ask_swanctl("--list-conns")
        for child, settings in section["children"].items()
        if settings["mode"] not in ("DROP", "PASS")
        if covers(settings["remote-ts"], peer)
        or ("dynamic" in settings["remote-ts"] and peer in section["remote_addrs"])
    }
    for tunnels in {tunnel for tunnel, _ in sas_for(peer)}, configured:
        found = [tunnel for tunnel in tunnels if name in ("", tunnel.child, str(tunnel))]
        if len(found) > 1:
            choices = " ".join(sorted(map(str, found)))
            raise Refusal(f"several children lead to {peer}; choose from CHILDREN='{choices}'")
        if found:
            return found[0]
    raise Refusal(f"charon has no child {name and f'named {name} '}whose remote_ts covers {peer}")
