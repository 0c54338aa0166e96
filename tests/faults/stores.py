"""Looks into galleries and folders' indexes, without Mien."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from program import Broken, require


def query(store: Path, sql: str, *values: object) -> list[Any]:
    """The values of all rows, in one list."""
    try:
        with closing(sqlite3.connect(store.as_uri() + "?mode=rw", uri=True)) as database:
            return [value for row in database.execute(sql, values) for value in row]
    except sqlite3.Error as error:
        raise Broken(f"{store.name} can't be read: {error}") from error


def gallery_in(home: Path) -> Path:
    return home / "data/mien/gallery.db"


def indexes_in(home: Path) -> list[Path]:
    return sorted(home.glob("data/mien/gallery.db-folders/*.index"))


def files_in(folder: Path) -> dict[str, bytes]:
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def blobs_of(store: Path) -> set[bytes]:
    """Its descriptors and pictures, once it has passed SQLite's check."""
    require(query(store, "PRAGMA integrity_check") == ["ok"], f"{store.name} fails SQLite's integrity check")
    tables = query(store, "SELECT name FROM sqlite_master WHERE type = 'table'")
    return {value for table in tables for value in query(store, f"SELECT * FROM {table}") if isinstance(value, bytes)}


def blobs_in(home: Path) -> set[bytes]:
    return {blob for store in [gallery_in(home), *indexes_in(home)] for blob in blobs_of(store)}


def traces_of(blob: bytes) -> set[bytes]:
    """Short pieces, since SQLite spreads a long value over pages. They leave out a JPEG's header, which all share."""
    size = 24
    pieces = {blob[start : start + size] for start in range(len(blob) // 2, len(blob) - size, 4 * size)}
    return {piece for piece in pieces if len(set(piece)) > size // 2}
