"""Ragged arrays, and files of named arrays that are mapped into memory rather than read."""

import json
import mmap
import os
import uuid
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from kb.errors import InputError

ALIGNMENT = 8
UNFINISHED = ".unfinished"


def bounds_of(sizes: Any) -> np.ndarray:
    """[0, 2, 5] for the sizes [2, 3]."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def spans_of(sizes: Any) -> Iterable[slice]:
    """0:2 and 2:5 for the sizes [2, 3]."""
    bounds = bounds_of(sizes).tolist()
    return map(slice, bounds, bounds[1:])


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """[4, 5, 9, 10, 11] for the starts [4, 9] and the sizes [2, 3]."""
    bounds = bounds_of(sizes)
    return np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], sizes)


def narrow(numbers: Any) -> np.ndarray:
    """The same natural numbers in the smallest type that holds them."""
    numbers = np.asarray(numbers, np.int64)
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a file that is either whole or absent, whenever the process is killed."""
    unfinished = path.with_name(f"{path.name}.{uuid.uuid4().hex}{UNFINISHED}")
    try:
        with unfinished.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        unfinished.unlink(missing_ok=True)


def save_arrays(path: Path, arrays: Mapping[str, np.ndarray]) -> None:
    """A line of JSON gives each array's type and length. Their bytes follow, aligned."""
    header = json.dumps({name: (array.dtype.str, len(array)) for name, array in arrays.items()})
    pieces = (f"{header}\n".encode(), *(array.tobytes() for array in arrays.values()))
    write_whole(path, (piece + bytes(-len(piece) % ALIGNMENT) for piece in pieces))


def load_arrays(path: Path) -> dict[str, np.ndarray]:
    try:
        with path.open("rb") as file:
            data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        header = data.readline()
        arrays, offset = {}, len(header)
        for name, (dtype, length) in json.loads(header).items():
            offset += -offset % ALIGNMENT
            arrays[name] = np.frombuffer(data, dtype, length, offset)
            offset += arrays[name].nbytes
    except (FileNotFoundError, ValueError):
        raise InputError(
            f"{path} is missing or damaged. Delete it, and run the same `kb parse` again."
        ) from None
    return arrays
