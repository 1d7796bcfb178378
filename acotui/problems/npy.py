"""Cities from a NumPy file. Its header is judged before its data is read."""

import io
import math
import warnings

import numpy as np
from msgspec.structs import replace
from numpy.lib import format as npy_format

from acotui.errors import InputError
from acotui.problems.arrays import check_shape, from_array
from acotui.problems.cities import Cities
from acotui.problems.sheet import Sheet
from acotui.problems.streams import Stream

_HEADER_BYTES, _CHUNK_BYTES = 2**14, 2**24


def is_npy(stream: Stream) -> bool:
    return stream.bytes.peek(len(npy_format.MAGIC_PREFIX)).startswith(npy_format.MAGIC_PREFIX)


def _read(stream: Stream) -> Cities:
    opening = io.BytesIO(stream.bytes.read(_HEADER_BYTES))
    try:
        with warnings.catch_warnings(action="ignore"):
            is_first_version = npy_format.read_magic(opening) == (1, 0)
            shape, by_columns, dtype = (
                npy_format.read_array_header_1_0(opening)
                if is_first_version
                else npy_format.read_array_header_2_0(opening)
            )
    # The header is Python text, and its parser has many ways to fail.
    except Exception:
        raise InputError("its NumPy header is damaged") from None
    if dtype.kind not in "iuf":
        raise InputError(f"it holds {dtype.name}, and cities need whole or real numbers")
    check_shape(shape)
    # In chunks, so that memory follows what the file has and not what it claims.
    data, wanted = bytearray(opening.read()), math.prod(shape) * dtype.itemsize
    while len(data) < wanted and (chunk := stream.bytes.read(_CHUNK_BYTES)):
        data += chunk
    if len(data) < wanted:
        raise InputError(f"it is cut off: shape {shape} needs {wanted:,} bytes, not {len(data):,}")
    values = np.frombuffer(data, dtype, math.prod(shape))
    array = values.reshape(shape, order="F" if by_columns else "C")
    cities = from_array(array)
    axes = [] if cities.points is None else list(array.T)
    return replace(cities, name=stream.name, sheet=Sheet("xyz"[: len(axes)], axes))


def read_npy(stream: Stream) -> Cities:
    try:
        return _read(stream)
    except InputError as error:
        raise InputError(f"{stream.place}: {error}") from None
