"""Turns a file's bytes into text, whichever way they were saved."""

import codecs
import gzip
import zlib
from collections.abc import Callable

from service.cli.terminal import Failure

Note = Callable[[str], None]  # Tells the user of a choice that was made for them.

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
GZIP_MARK = b"\x1f\x8b"
DOS_END_OF_FILE = "\x1a"


class Unreadable(Failure):
    """A file cannot be read, or could be read in two ways. The message gives the cause and the remedy."""


def decode(content: bytes, encoding: str | None, note: Note) -> str:
    """Return the text, unpacked if it was gzipped, with LF line ends and no byte-order mark."""
    if content.startswith(GZIP_MARK):
        try:
            content = gzip.decompress(content)
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable(f"This gzip file is damaged: {error}.") from None
    if content.startswith(WORKBOOK_MARKS):
        raise Unreadable("This is a workbook or an archive. Save the sheet as CSV, or unpack the file.")
    encoding = encoding or _guess_encoding(content, note)
    try:
        text = content.decode(encoding)
    except LookupError:
        raise Unreadable(f"There is no encoding {encoding!r}. Try utf-8, cp1252 or shift_jis.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise Unreadable(f"Line {line} is not {encoding}. Name the file's encoding with --encoding.") from None
    if "\0" in text:
        raise Unreadable("This is not a text file. If it is, name its encoding with --encoding.")
    text = text.replace("\ufeff", "").rstrip(DOS_END_OF_FILE)
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _guess_encoding(content: bytes, note: Note) -> str:
    for mark, encoding in BYTE_ORDER_MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:1000]
    if head.count(0) > len(head) // 4:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        note("The file is not UTF-8, so it was read as cp1252. If names look wrong, use --encoding.")
        return "cp1252"
    return "utf-8"
