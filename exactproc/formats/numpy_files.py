"""NumPy's .npy and .npz files, as nested lists. Nothing is ever unpickled."""

import io
import math
import warnings
from typing import Any

from exactproc import guards
from exactproc.errors import InputError
from exactproc.formats.files import MAX_BYTES, PathLike, located, require_size
from exactproc.models import floats
from exactproc.models.floats import Coarse

MAX_ARRAYS = 20


def from_npy(data: bytes) -> Any:
    """The entries of an array of numbers or text, once its header agrees with the file's size."""
    import tokenize

    import numpy
    from numpy.lib import format as npy

    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about headers from old releases
            is_first = npy.read_magic(stream) == (1, 0)
            header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
            shape, by_columns, dtype = header(stream)
    except (ValueError, TypeError, LookupError, SyntaxError, MemoryError, tokenize.TokenError):
        raise InputError("not a NumPy array file (write it with numpy.save)") from None
    if dtype.kind not in "iufU" or (dtype.kind == "f" and dtype.itemsize > 8):
        raise InputError(
            f"an array of {dtype} is not read (save floats, integers, or text such as '1/3')"
        )
    body = stream.read()
    sound = len(shape) <= 3 and all(type(n) is int and n > 0 for n in shape)
    if not (sound and body and math.prod(shape) * dtype.itemsize == len(body)):
        raise InputError(
            "the array is empty, has more than three axes, or does not match its header"
        )
    entries = math.prod(shape)
    guards.require("the entries of an array", entries, guards.MAX_ITEMS, "save a list of edges")
    array = numpy.frombuffer(body, dtype).reshape(shape, order="F" if by_columns else "C")
    if dtype.kind == "f" and dtype.itemsize < 8:
        radius = floats.radius(array.flat[0])  # 0.1 in single precision is still 0.1
        values, places = numpy.unique(array, return_inverse=True)
        coarse = numpy.array([Coarse(str(x), radius) if x else 0.0 for x in values], object)
        array = coarse[places.reshape(shape)]
    if dtype.kind == "U" and numpy.frombuffer(body, dtype.str[0] + "u4").max() > 0x10FFFF:
        raise InputError("the array's text is not valid Unicode")
    return numpy.asarray(array).tolist()


def from_npz(data: bytes) -> dict[str, Any]:
    """The arrays of an archive, by name."""
    import zipfile
    import zlib

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            require_size(sum(member.file_size for member in members))
            guards.require("the number of arrays", len(members), MAX_ARRAYS, "save the model alone")
            methods = {member.compress_type for member in members}
            if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile
            contents = {m.filename: archive.open(m).read(MAX_BYTES) for m in members}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise InputError("not a NumPy archive of a model (write it with numpy.savez)") from None
    arrays = {}
    for name, content in contents.items():
        with located(name):
            arrays[name.removesuffix(".npy")] = from_npy(content)
    return arrays


def to_npy(array: Any) -> bytes:
    """The file of one array."""
    import numpy

    numpy.save(stream := io.BytesIO(), array, allow_pickle=False)
    return stream.getvalue()


def to_npz(arrays: dict[str, Any]) -> bytes:
    """The archive of some arrays of numbers or text, by name."""
    import numpy

    numpy.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def holds_sample(path: PathLike) -> bool:
    """Whether a file is as `exactproc sample` writes it, and cannot be a model."""
    import zipfile

    import numpy

    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                return "sequences.npy" in archive.namelist()
        array = numpy.load(path, mmap_mode="r")
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return False
    return bool(array.dtype == numpy.int64 and array.ndim == 2 and len(set(array.shape)) == 2)
