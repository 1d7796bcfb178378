"""How another machine is reached: through ssh, or through a launcher such as srun."""

import shlex
from collections.abc import Iterable
from pathlib import PurePath
from typing import NamedTuple

from acotui.devices.info import LOCAL
from acotui.errors import InputError

_HOST = "{host}"
# A host's entry may be meant for logins: with a terminal, a command of its own, and forwarding.
_PLAIN_SSH = ("-T", "-x", "-a", "-o", "RemoteCommand=none", "-o", "ClearAllForwardings=yes")
# pip, pipx and uv install there, and a shell that is no login shell seldom looks there.
_WITH_USERS_PROGRAMS = 'PATH="$PATH:$HOME/.local/bin"; exec '


class Route(NamedTuple):
    host: str
    launcher: str | None = None
    # What starts acotui there.
    program: str | None = None

    @property
    def flags(self) -> tuple[str, ...]:
        given = {"--on": self.host, "--launcher": self.launcher, "--remote-acotui": self.program}
        return tuple(word for pair in given.items() if pair[1] for word in map(str, pair))

    def command(self, arguments: Iterable[str], may_prompt: bool) -> list[str]:
        program = _words(self.program or "acotui", "--remote-acotui")
        if self.launcher:
            launcher = _words(self.launcher, "--launcher")
            return [*(word.replace(_HOST, self.host) for word in launcher), *program, *arguments]
        # Unquoted, so that ~ is the home there. Through sh, whatever the login shell is.
        script = f"{_WITH_USERS_PROGRAMS}{self.program or 'acotui'} {shlex.join(arguments)}"
        unattended = () if may_prompt else ("-o", "BatchMode=yes")
        return ["ssh", *_PLAIN_SSH, *unattended, "--", self.host, shlex.join(["sh", "-c", script])]


def flags_for(routes: Iterable[Route]) -> tuple[str, ...]:
    """Those that reach them all. A launcher that they have in common is given once."""
    pairs = (p for each in routes for p in zip(each.flags[::2], each.flags[1::2], strict=True))
    return tuple(word for pair in dict.fromkeys(pairs) for word in pair)


def _words(command: str, flag: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise InputError(f"{flag} is no command: {str(error).lower()}") from None
    if not words or "\0" in command:
        raise InputError(f"{flag} needs a command")
    return words


def routes_to(
    on: str | Iterable[str] = (), launcher: str | None = None, program: str | None = None
) -> tuple[Route, ...]:
    """A launcher that is given no host goes by its own name."""
    hosts = list(dict.fromkeys(str(host).strip() for host in ([on] if isinstance(on, str) else on)))
    if launcher is not None:
        name = PurePath(_words(launcher, "--launcher")[0]).name
        if _HOST in launcher and not hosts:
            raise InputError(f"the launcher has {_HOST}, so it needs --on")
        if _HOST not in launcher and len(hosts) > 1:
            raise InputError(f"for several hosts, the launcher needs {_HOST} where a name goes")
        hosts = hosts or [name]
    if program is not None:
        _words(program, "--remote-acotui")
        if not hosts:
            raise InputError("--remote-acotui needs --on or --launcher")
    for host in hosts:
        if not host or host.startswith("-") or " " in host or not host.isprintable():
            raise InputError(f"{host!r} is not the name of a host")
        if host.lower() == LOCAL:
            raise InputError(f"{LOCAL} stands for this machine; give the host another name")
    return tuple(Route(host, launcher, program) for host in hosts)
