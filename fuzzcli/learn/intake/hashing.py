"""Hashes of cells and rows that do not depend on how the cells are spelled."""

from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from fuzzcli.model.labels import label_key
from fuzzcli.tables.table import EMPTY, Column, Table

Hashes = NDArray[np.uint64]


def mixed(hashes: Hashes, bits: Hashes) -> Hashes:
    """Each row's hash with one more cell in it."""
    hashes = (hashes ^ bits) * np.uint64(0x9E3779B97F4A7C15)
    hashes ^= hashes >> np.uint64(32)
    hashes *= np.uint64(0xD6E8FEB86659FD93)
    hashes ^= hashes >> np.uint64(29)
    return hashes


def cell_bits(column: Column) -> Hashes:
    """Equal for cells that differ only in spelling."""
    bits = np.where(np.isnan(column.numbers), np.nan, column.numbers + 0.0).view(np.uint64)
    if column.codes is None:
        return bits
    digests = b"".join(sha256(label_key(word).encode()).digest()[:8] for word in (*column.words, ""))
    return np.where(column.codes == EMPTY, bits, np.frombuffer(digests, dtype="<u8")[column.codes])


def row_hashes(table: Table, headers: list[str]) -> Hashes:
    hashes = np.ones(table.rows, dtype=np.uint64)
    for header in sorted(headers, key=label_key):
        hashes = mixed(hashes, cell_bits(table.column(header)))
    return hashes
