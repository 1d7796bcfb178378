"""A real sshd and a real one-node Slurm, each on loopback with keys of its own."""

import getpass
import os
import secrets
import shlex
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from helpers import ACOTUI, missing, wait_until

_PATH = f"{os.environ['PATH']}:/usr/sbin"


def _program(name):
    return shutil.which(name, path=_PATH) or missing(name)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@contextmanager
def _daemon(*command, **options):
    process = psutil.Popen(list(map(str, command)), stderr=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        for each in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                each.kill()
        process.wait()


def _acotui_there(folder):
    """The tests' own, with their caches and drivers. Its workers can be told by their mark."""
    kept = (
        "XDG_CACHE_HOME",
        "PYTHONPATH",
        "OCL_ICD_VENDORS",
        "OCL_ICD_FILENAMES",
        "LD_LIBRARY_PATH",
    )
    settings = [f"{name}={os.environ[name]}" for name in kept if name in os.environ]
    command = shlex.join(["env", *settings, f"TESTED_THERE={folder}", *ACOTUI])
    return script(folder / "there" / "acotui", f'exec {command} "$@"')


class Server:
    def __init__(self, folder, env):
        self.folder, self.env = folder, env

    def processes(self, word=""):
        """Of acotui, there."""
        return [
            each
            for each in psutil.process_iter(["environ", "cmdline"])
            if (each.info["environ"] or {}).get("TESTED_THERE") == str(self.folder)
            and word in " ".join(each.info["cmdline"] or ())
        ]


@contextmanager
def sshd():
    """The user's config names it `far`, `other` and `bare`. Only the last has no acotui."""
    program, client, port = _program("sshd"), _program("ssh"), free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for key in ("host", "user", "bare"):
            subprocess.run(
                ["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / key], check=True
            )

        def authorised(key, path):
            # Shells often greet, on either stream.
            login = f"echo Welcome; printf unfinished; HOME={folder} PATH={path} sh -c $SSH_COMMAND"
            login = login.replace("$SSH_COMMAND", '\\"$SSH_ORIGINAL_COMMAND\\"')
            return f'command="{login}" {(folder / f"{key}.pub").read_text()}'

        (folder / "keys").write_text(
            authorised("user", f"{_acotui_there(folder).parent}:/usr/bin:/bin")
            + authorised("bare", "/usr/bin:/bin")
        )
        (folder / "sshd_config").write_text(
            f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\n"
            f"AuthorizedKeysFile {folder}/keys\n"
            "PidFile none\nStrictModes no\nAuthenticationMethods publickey\nUsePAM yes\n"
        )
        (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
        (folder / "config").write_text(
            f"Host closed\nPort {free_port()}\nHost bare\nIdentityFile {folder}/bare\n"
            f"Host * !bare\nIdentityFile {folder}/user\n"
            f"Host *\nHostName 127.0.0.1\nPort {port}\nIdentitiesOnly yes\nBatchMode yes\n"
            f"UserKnownHostsFile {folder}/known\nRequestTTY force\nRemoteCommand tmux attach\n"
        )
        # ssh finds its config by the account, whatever HOME says.
        ssh = script(folder / "here" / "ssh", f'exec {client} -F {folder}/config "$@"')
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        with _daemon(program, "-De", "-f", folder / "sshd_config"):
            wait_until(lambda: _listens(port))
            yield Server(folder, {"PATH": f"{ssh.parent}:{os.environ['PATH']}"})


@contextmanager
def slurm():
    """Its node claims two processors, and so runs two jobs of one at a time."""
    munged, controller, node, _ = map(_program, ("munged", "slurmctld", "slurmd", "srun"))
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder, user = Path(name), getpass.getuser()
        (folder / "key").touch(0o600)
        (folder / "key").write_bytes(secrets.token_bytes(128))
        settings = {
            "ClusterName": "tests",
            "SlurmctldHost": "localhost(127.0.0.1)",
            "CommunicationParameters": "NoInAddrAny,NoCtldInAddrAny",
            "SlurmctldPort": free_port(),
            "SlurmdPort": free_port(),
            "SlurmUser": user,
            "SlurmdUser": user,
            "AuthInfo": f"socket={folder}/munge",
            **dict.fromkeys(("StateSaveLocation", "SlurmdSpoolDir"), folder),
            "SlurmctldPidFile": folder / "controller.pid",
            "SlurmdPidFile": folder / "node.pid",
            "ProctrackType": "proctrack/linuxproc",
            "MpiDefault": "none",
            "MailProg": "/bin/true",
            "SelectType": "select/cons_tres",
            "SelectTypeParameters": "CR_CPU",
            "SlurmdParameters": "config_overrides",
            "NodeName": "node NodeAddr=127.0.0.1 CPUs=2",
            "PartitionName": "all Nodes=node Default=YES",
        }
        (folder / "slurm.conf").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        env = {"SLURM_CONF": f"{folder}/slurm.conf"}
        env["PATH"] = f"{_acotui_there(folder).parent}:{os.environ['PATH']}"
        there = {"env": os.environ | env, "stdout": subprocess.DEVNULL}
        files = [f"--{kind}-file={folder}/{kind}" for kind in ("key", "pid", "seed")]
        stack.enter_context(_daemon(munged, "-Ff", f"--socket={folder}/munge", *files))
        wait_until((folder / "munge").exists)
        stack.enter_context(_daemon(controller, "-D", **there))
        wait_until(lambda: _listens(settings["SlurmctldPort"]))
        stack.enter_context(_daemon(node, "-DN", "node", **there))
        server = Server(folder, env)
        wait_until(lambda: ask(server, "sinfo", "-ho", "%T") == ["idle"])
        yield server


def ask(server, *command):
    done = subprocess.run(
        command, env=os.environ | server.env, capture_output=True, text=True, check=False
    )
    return done.stdout.split()
