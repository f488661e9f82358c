"""Reads a workbook's cells in a process of its own, with a cap on its memory.

calamine lays out every cell up to the farthest, and copies a shared text into each that uses it, so
a few kilobytes can ask for a terabyte. It then aborts, which Python cannot catch.
"""

import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook

from stylespace.core import limits

Sheets = dict[str, list[list[str | float]]]


def read(data: bytes) -> Sheets:
    """Raises ValueError if it is damaged, and MemoryError if it is past the limits."""
    command = [sys.executable, "-m", __name__]
    done = subprocess.run(command, input=data, capture_output=True, cwd=Path(__file__).parents[3])
    if done.returncode == 1 and b"limit exceeded" not in done.stderr:
        raise ValueError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200])
    if done.returncode:
        raise MemoryError
    sheets: Sheets = {}
    for line in io.BytesIO(done.stdout):
        name, rows = json.loads(line)
        sheets.setdefault(name, []).extend(rows)
    return sheets


def _with_errors_as_text(data: bytes) -> io.BytesIO:
    """calamine reads #REF! and the like as empty cells, which would wipe a price or a stock."""
    if not data.startswith(b"PK"):
        return io.BytesIO(data)
    original, mended = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    with zipfile.ZipFile(mended, "w") as copy:
        for name in dict.fromkeys(original.namelist()):
            part = original.open(name).read(original.getinfo(name).file_size)
            copy.writestr(name, re.sub(rb' t="e"(?=[^<>]{0,200}>)', b' t="str"', part))
    mended.seek(0)
    return mended


def _plain(cell: Any) -> str | float:
    if isinstance(cell, float):
        return cell
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _cap_memory(most: int) -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system can, or ours is lower.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (most, most))


def _write_cells() -> None:
    unpacked = _with_errors_as_text(sys.stdin.buffer.read())
    _cap_memory(400 * 2**20 + 10 * unpacked.getbuffer().nbytes)  # Real sheets need far less.
    workbook = CalamineWorkbook.from_filelike(unpacked)
    cells, room = 0, limits.FILE_BYTES
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        if (cells := cells + (last_row + 1) * (last_column + 1)) > limits.WORKBOOK_CELLS:
            raise MemoryError
        rows = sheet.to_python(skip_empty_area=False)
        for start in range(0, len(rows), 100):
            some = [list(map(_plain, row)) for row in rows[start : start + 100]]
            if (room := room - sys.stdout.write(json.dumps([name, some]) + "\n")) < 0:
                raise MemoryError


if __name__ == "__main__":
    try:
        _write_cells()
    except MemoryError:
        sys.exit(2)
