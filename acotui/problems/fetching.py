"""Downloads TSPLIB instances into the user's cache."""

import difflib
import gzip
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from acotui.errors import DownloadError, InputError
from acotui.problems.lines import open_lines
from acotui.problems.optima import Instance, instance_named, instances

MIRROR_VARIABLE = "ACOTUI_TSPLIB_MIRROR"
_LIBRARY_LAYOUT = "/{kind}/{file}.gz"
_SOURCES = (
    "https://comopt.ifi.uni-heidelberg.de/software/TSPLIB95" + _LIBRARY_LAYOUT,
    "https://raw.githubusercontent.com/mastqe/tsplib/master/{file}",
)
_PATIENCE_SECONDS = 15
# Several times the largest instance.
_MOST_BYTES = 2**24
_GZIP_MAGIC = b"\x1f\x8b"

# Takes the bytes so far, and how many there will be if that is known.
Watch = Callable[[int, int | None], object]


class _NotTheInstanceError(Exception):
    pass


class _Progress:
    """What pooch asks of a progress bar."""

    def __init__(self, watch: Watch) -> None:
        self.total = self._done = 0
        self._watch = watch

    def update(self, count: int) -> None:
        self._done += count
        if self._done > _MOST_BYTES:
            raise _NotTheInstanceError
        self._watch(self._done, self.total or None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass


def instance_to_fetch(name: str) -> Instance:
    if found := instance_named(name):
        return found
    close = [
        instances()[each].name for each in difflib.get_close_matches(name.lower(), instances())
    ]
    hint = f"did you mean {' or '.join(close)}?" if close else "acotui fetch alone lists them"
    raise InputError(f"{name!r} is not a TSPLIB instance; {hint}")


def _is_intact(path: Path, instance: Instance) -> bool:
    try:
        with open_lines(path) as lines:
            return lines.fingerprint() == instance.sha256_of_words
    except InputError:
        return False


def _addresses(instance: Instance) -> list[str]:
    mirror = os.environ.get(MIRROR_VARIABLE, "").strip()
    if mirror and not mirror.lower().startswith(("http://", "https://")):
        raise InputError(f"{MIRROR_VARIABLE} must start with http:// or https://")
    pattern = mirror if "{file}" in mirror else mirror.rstrip("/") + _LIBRARY_LAYOUT
    return [
        each.replace("{kind}", instance.kind).replace("{file}", instance.path.name)
        for each in ((pattern,) if mirror else _SOURCES)
    ]


def _download(address: str, instance: Instance, watch: Watch) -> None:
    def checked(url: str, draft: str, _: object) -> None:
        pooch.HTTPDownloader(_Progress(watch), timeout=_PATIENCE_SECONDS)(url, draft, None)
        # A server may call the file's own gzip a transfer encoding, and then it arrives unpacked.
        if (file := Path(draft)).read_bytes().startswith(_GZIP_MAGIC):
            try:
                with gzip.open(file) as packed:
                    text = packed.read(_MOST_BYTES)
            except (gzip.BadGzipFile, EOFError, zlib.error):
                raise _NotTheInstanceError from None
            file.write_bytes(text)
        if not _is_intact(file, instance):
            raise _NotTheInstanceError

    # The checksum is of the words, since servers differ in packing and line ends. So pooch gets
    # none for the bytes, and keeps the draft only if `checked` returns.
    pooch.get_logger().disabled = True
    pooch.retrieve(address, None, instance.path.name, instance.path.parent, downloader=checked)


def _fault_of(address: str, instance: Instance, watch: Watch) -> str | None:
    try:
        host = urlsplit(address).netloc.rpartition("@")[2]
        _download(address, instance, watch)
    except _NotTheInstanceError:
        return f"what {host} sent fails its checksum"
    except requests.HTTPError as error:
        return f"{host} answered {error.response.status_code} {error.response.reason}"
    except requests.exceptions.SSLError:
        return f"no secure connection to {host} could be made"
    except (requests.ConnectionError, requests.Timeout):
        return f"{host} cannot be reached (are you offline?)"
    except ValueError:
        return f"{MIRROR_VARIABLE}, or where it leads, is not a valid address"
    except requests.RequestException:
        return f"the download from {host} broke off"
    return None


def fetch(instance: Instance, watch: Watch = lambda *_: None) -> bool:
    """False if the cache had it already."""
    if _is_intact(instance.path, instance):
        return False
    faults, addresses = [], _addresses(instance)
    try:
        instance.path.unlink(missing_ok=True)
        for address in addresses:
            if not (fault := _fault_of(address, instance, watch)):
                return True
            faults.append(fault)
    except OSError as error:
        faults.append(
            f"cannot write to {instance.path.parent}: {error.strerror or 'no permission'}"
        )
    raise DownloadError(f"cannot fetch {instance.name}: {'; '.join(faults)}")
