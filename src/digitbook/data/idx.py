"""Read and write IDX, the file format of MNIST.

A file holds two zero bytes, a type code, the number of dimensions, a 4-byte size for
each dimension, and then the elements in C order. Everything is big-endian.
"""

import gzip
import math
import struct
import zlib
from io import BufferedIOBase
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array
from ..files import replacing

ELEMENT_TYPES: dict[int, np.dtype[np.generic]] = {
    0x08: np.dtype(">u1"),
    0x09: np.dtype(">i1"),
    0x0B: np.dtype(">i2"),
    0x0C: np.dtype(">i4"),
    0x0D: np.dtype(">f4"),
    0x0E: np.dtype(">f8"),
}
GZIP_MAGIC = b"\x1f\x8b"
GZIP_BEST_RATIO = 1032  # gzip cannot shrink anything further than this
MAX_BYTES = 8 * 2**30
MAX_RANK = 64  # NumPy's limit
CHUNK = 2**20


class IDXError(ValueError):
    """A file is not valid IDX. The message names the file and the cause."""


def read_idx(path: str | PathLike[str]) -> Array:
    """The array in an IDX file, gzipped or not, writable and in native byte order.

    Raises IDXError for a damaged file, or one that declares more than 8 GiB.
    """
    path = Path(path)
    with path.open("rb") as file:
        zipped = file.peek(2).startswith(GZIP_MAGIC)  # names lie; the bytes do not
        stream = gzip.GzipFile(fileobj=file) if zipped else file
        room = path.stat().st_size * (GZIP_BEST_RATIO if zipped else 1)
        try:
            dtype, shape = read_header(stream)
            check_size(dtype, shape, room)
            return read_elements(stream, dtype, shape)
        except IDXError as error:
            cause = str(error)
        except EOFError:
            cause = "the file is cut short: its gzip data stops early"
        except (gzip.BadGzipFile, zlib.error) as error:
            cause = f"its gzip data is damaged or followed by extra data ({error})"
    raise IDXError(f"{path}: {cause}")


def read_header(stream: BufferedIOBase) -> tuple[np.dtype[np.generic], tuple[int, ...]]:
    """The element type and the shape that a file declares."""
    magic = stream.read(4)
    if len(magic) < 4 or magic[:2] != b"\0\0" or magic[2] not in ELEMENT_TYPES:
        raise IDXError(what_it_is_instead(magic + stream.read(200)))
    code, rank = magic[2], magic[3]
    sizes = stream.read(4 * rank)
    if len(sizes) < 4 * rank:
        raise IDXError("the file is cut short inside its header")
    return ELEMENT_TYPES[code], struct.unpack(f">{rank}I", sizes)


def read_elements(
    stream: BufferedIOBase, dtype: np.dtype[np.generic], shape: tuple[int, ...]
) -> Array:
    """The rest of the file, which must be exactly as long as the header says."""
    data = np.empty(math.prod(shape) * dtype.itemsize, np.uint8)
    found = 0
    while count := stream.readinto(data[found : found + CHUNK].data):
        found += count  # in chunks, or gzip would hold a second copy of everything
    if found < data.size:
        raise IDXError(
            f"the file is cut short: shape {shape} needs {data.size:,} bytes "
            f"of data, and it has {found:,}"
        )
    if stream.read(1):
        raise IDXError(f"extra data: more than the header declares for shape {shape}")
    return data.view(dtype).reshape(shape).astype(dtype.newbyteorder("="), copy=False)


def check_size(dtype: np.dtype[np.generic], shape: tuple[int, ...], room: int) -> None:
    """Refuse an impossible header before any memory is set aside for it."""
    if len(shape) > MAX_RANK:
        raise IDXError(f"not an IDX file: it declares {len(shape)} dimensions")
    if math.prod(filter(None, shape)) * dtype.itemsize > MAX_BYTES:
        raise IDXError(
            f"the header declares shape {shape}, which is too large: the limit is "
            f"{MAX_BYTES // 2**30} GiB. The header may be damaged, or little-endian"
        )
    if (declared := math.prod(shape) * dtype.itemsize) > room:
        raise IDXError(
            f"the file is cut short: it is too small to hold the {declared:,} bytes "
            f"that shape {shape} needs"
        )


def what_it_is_instead(start: bytes) -> str:
    """Say why a file that starts with these bytes is not IDX."""
    if not start:
        return "the file is empty"
    if start.startswith(GZIP_MAGIC):
        return "the file is still compressed after unpacking; it was gzipped twice"
    if start.startswith(b"version https://git-lfs"):
        return "this is a Git LFS pointer, not the data; run `git lfs pull`"
    if start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        return "this is a web page, not the data; download the raw file"
    if start.startswith(b"PK\x03\x04"):
        return "this is a zip archive, not an IDX file; unzip it first"
    if len(start) < 4 and not any(start[:2]):
        return "the file is cut short inside its header"
    return f"not an IDX file: it starts with the bytes {start[:4].hex(' ')}"


def write_idx(path: str | PathLike[str], array: ArrayLike) -> None:
    """Write an array as IDX, gzipped if the name ends in `.gz`.

    IDX has no 64-bit or wide unsigned integers; they are stored as int32 if they fit.
    The file appears whole or not at all.
    """
    array = with_idx_type(np.asarray(array))
    if max(array.shape, default=0) >= 2**32 or array.nbytes > MAX_BYTES:
        raise ValueError(f"shape {array.shape} is too large for read_idx to read back")
    code = next(code for code, dtype in ELEMENT_TYPES.items() if dtype == array.dtype)
    header = struct.pack(f">HBB{array.ndim}I", 0, code, array.ndim, *array.shape)
    with replacing(path) as file:
        zipped = Path(path).suffix.lower() == ".gz"
        with gzip.GzipFile("", "wb", 6, file, mtime=0) if zipped else file as stream:
            stream.write(header)
            stream.write(array.reshape(-1).view(np.uint8).data)


def with_idx_type(array: Array) -> Array:
    """The same values in C order, as one of IDX's six big-endian types."""
    dtype = array.dtype.newbyteorder(">")
    if dtype in ELEMENT_TYPES.values():
        return array.astype(dtype, order="C", copy=False)
    if dtype.kind not in "iu":
        raise ValueError(
            f"IDX cannot store {array.dtype}; convert it to uint8, int8, int16, "
            "int32, float32 or float64"
        )
    narrowed = array.astype(">i4", order="C")
    if not np.array_equal(narrowed, array):
        raise ValueError(
            f"values from {array.min()} to {array.max()} do not fit in int32, "
            "the widest integer that IDX has"
        )
    return narrowed
