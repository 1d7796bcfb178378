"""Messages as bytes: MessagePack behind a length and a checksum, with arrays as raw numbers."""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from msgspec import DecodeError, msgpack

from acotui.problems.sheet import Sheet

_PREFIX = struct.Struct("<QI")
_CHUNK_BYTES = 2**24
# MessagePack holds under 4 GiB in one piece, and the table of all pairs can be more.
_PIECE_BYTES = 2**31
_NUMBER_TYPE = re.compile(r"[<>|][biuf][1248]")


def _array_parts(array: Any) -> tuple[str, tuple[int, ...], object] | None:
    if isinstance(array, Sheet):
        return None
    if not isinstance(array, np.ndarray):
        raise NotImplementedError(f"{type(array)} cannot be sent")
    data = np.ascontiguousarray(array).reshape(-1).view("u1").data
    pieces = [data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES)]
    return array.dtype.str, array.shape, pieces if len(pieces) > 1 else data


def _array_from(kind: type, parts: Any) -> Any:
    if kind is Sheet or not isinstance(parts, list):
        raise ValueError("an array is missing or out of place")
    dtype, shape, data = parts
    if not _NUMBER_TYPE.fullmatch(dtype):
        raise ValueError("an array holds no numbers")
    return np.frombuffer(b"".join(data) if isinstance(data, list) else data, dtype).reshape(shape)


def send(stream: IO[bytes], message: Any) -> None:
    payload = msgpack.encode(message, enc_hook=_array_parts)
    stream.write(_PREFIX.pack(len(payload), zlib.crc32(payload)))
    stream.write(payload)
    stream.flush()


def receive(stream: IO[bytes], kinds: Any) -> Iterator[Any]:
    """Messages up to the end of the stream. One that is cut short counts as the end."""
    decoder = msgpack.Decoder(kinds, dec_hook=_array_from)
    while len(prefix := stream.read(_PREFIX.size)) == _PREFIX.size:
        length, checksum = _PREFIX.unpack(prefix)
        # In chunks, so that a damaged length cannot ask for all of memory.
        payload = bytearray()
        while len(payload) < length:
            chunk = stream.read(min(length - len(payload), _CHUNK_BYTES))
            if not chunk:
                return
            payload += chunk
        if zlib.crc32(payload) != checksum:
            raise DecodeError("a message fails its checksum")
        try:
            message = decoder.decode(payload)
        except (UnicodeError, RecursionError, OverflowError):
            raise DecodeError("a message cannot be decoded") from None
        yield message
