"""Keeps an import's records in a temporary file, so that its size does not count against memory."""

import struct
from collections.abc import Iterable, Iterator
from typing import IO, Generic, TypeVar

import msgspec

T = TypeVar("T")

_LENGTH = struct.Struct("I")


class Shelf(Generic[T]):
    def __init__(self, file: IO[bytes], kind: type[T]) -> None:
        self._file = file
        self._decoder = msgspec.json.Decoder(kind)
        self._end = 0
        self._at_end = True

    def put(self, item: T) -> int:
        """Returns the position to get it by."""
        if not self._at_end:
            self._file.seek(self._end)
            self._at_end = True
        position, encoded = self._end, msgspec.json.encode(item)
        self._end += self._file.write(_LENGTH.pack(len(encoded)) + encoded)
        return position

    def get(self, position: int) -> T:
        """A new copy each time."""
        self._at_end = False
        self._file.seek(position)
        [length] = _LENGTH.unpack(self._file.read(_LENGTH.size))
        return self._decoder.decode(self._file.read(length))

    def get_all(self, positions: Iterable[int]) -> Iterator[T]:
        return map(self.get, positions)
