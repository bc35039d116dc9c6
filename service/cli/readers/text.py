"""Turns a file's bytes into text."""

import gzip
import zlib
from collections.abc import Callable

import chardet

from service.cli.terminal import CommandError

Note = Callable[[str], None]  # Tells the user of a choice that was made for them.

# What spreadsheets and editors save. Among more code pages, a short file would be a matter of luck.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
GZIP_MARK = b"\x1f\x8b"
DOS_END_OF_FILE = "\x1a"
NOT_TEXT = "This is not a text file. If it is, name its encoding with --encoding."


class Unreadable(CommandError):
    """A file cannot be read, or could be read in two ways. The message gives the cause and the remedy."""


def unpack(content: bytes) -> bytes:
    try:
        return gzip.decompress(content) if content.startswith(GZIP_MARK) else content
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"This gzip file is damaged: {error}.") from None


def decode(content: bytes, encoding: str | None, note: Note) -> str:
    """Return the text, unpacked if it was gzipped, with LF line ends and no byte-order mark."""
    content = unpack(content)
    if content.startswith(WORKBOOK_MARKS):
        raise Unreadable("This is a workbook or an archive. Save the sheet as CSV, or unpack the file.")
    encoding = encoding or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise Unreadable(NOT_TEXT)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise Unreadable(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or shift_jis.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(f"Line {line} is not {encoding}. Name the file's encoding with --encoding.") from None
    if "\0" in text:
        raise Unreadable(NOT_TEXT)
    if encoding == "Windows-1252":
        note("The file is not UTF-8, so it was read as cp1252. If names look wrong, use --encoding.")
    text = text.replace("\ufeff", "").rstrip(DOS_END_OF_FILE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
