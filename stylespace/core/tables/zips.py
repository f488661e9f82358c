"""Opening a zip file that may be far larger inside than it looks."""

import io
import zipfile
import zlib

from stylespace.core import limits
from stylespace.core.errors import Refused

DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    RuntimeError,
    EOFError,
    OSError,
    ValueError,
    OverflowError,
)


def open_zip(data: bytes, unpacked: int) -> zipfile.ZipFile:
    """Raises one of DAMAGE if it is no zip. Read entries with a size: their own may be a lie."""
    if data.count(b"PK\x01\x02") > limits.ZIP_ENTRIES:  # Listing them is what would take long.
        raise Refused(f"It holds more than {limits.ZIP_ENTRIES:,} files. Split it.")
    archive = zipfile.ZipFile(io.BytesIO(data))
    entries = archive.infolist()
    if sum(entry.file_size for entry in entries) > unpacked:
        raise Refused(f"It unpacks to more than {unpacked >> 20:,} MB. Split it.")
    # Python unpacks the other methods whole, however little is asked for.
    if {entry.compress_type for entry in entries} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise Refused(
            "It is packed in an unusual way. Zip it again with the usual method, Deflate."
        )
    return archive
