"""Text files as users save them: in any common encoding, gzipped or not."""

import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO, TextIO, cast

import charset_normalizer

from keras_tgeacm.errors import UserError

FilePath = str | os.PathLike[str]

MAX_ROW_CHARACTERS = 1_000_000

# Likeliest first. One typed line is too little to tell more than the first three apart.
_FILE_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252", "cp950", "cp932", "cp949"]
_LINE_ENCODINGS = _FILE_ENCODINGS[:3]
_FEWEST_BYTES_FOR_RARER_ENCODINGS = 40
_SAMPLE_BYTES = 1 << 16
# Ends on a byte that no encoding above uses in the middle of a character.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*.[\x00-\x2f]")

_stated_encoding: ContextVar[str | None] = ContextVar("encoding", default=None)


@contextmanager
def files_encoded_as(encoding: str | None) -> Iterator[None]:
    """Within this block, text files are read in `encoding`. `None` leaves it to be detected."""
    try:
        "".encode(encoding or "utf_8")
    except LookupError:
        raise UserError(f"unknown encoding {encoding!r}. Try utf-8, gbk or big5.") from None
    with _stated_encoding.set(encoding):
        yield


def read_lines(path: FilePath) -> Iterator[str]:
    """Streams the lines of a file, without their ends."""
    with open_text(path) as stream:
        for number, line in enumerate(iter(lambda: stream.readline(MAX_ROW_CHARACTERS), ""), 1):
            if len(line) == MAX_ROW_CHARACTERS and not line.endswith("\n"):
                raise row_too_long(path, number)
            yield line.rstrip("\r\n")


def read_start(path: FilePath, characters: int = 1 << 16) -> str:
    """Returns the first characters of a file, by which its format is recognised."""
    with open_text(path) as stream:
        return stream.read(characters)


def decode_lines(data: bytes) -> list[str]:
    """Returns one item for each line of `data`. A damaged byte spoils only its own line."""
    text = data.decode(_encoding(data, _LINE_ENCODINGS), errors="replace").removeprefix("\ufeff")
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.removesuffix("\r") for line in lines]


@contextmanager
def open_text(path: FilePath) -> Iterator[TextIO]:
    """Opens a file as text. Failures while it is read become a `UserError` that names it."""
    encoding = file_encoding(path)
    with open_bytes(path) as raw, _gzip_errors(path):
        start = raw.read(_SAMPLE_BYTES)
        raw.seek(0)
        # A stray CR must not end a line, but Excel for Mac ends them all so.
        newline = None if start.count(b"\r") > 2 * start.count(b"\n") else "\n"
        stream = io.TextIOWrapper(raw, encoding, newline=newline)
        try:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
        except UnicodeError:
            line = _first_damaged_line(stream)
            cause = f"these bytes are not text in {encoding}. Save the file as UTF-8."
            raise error_at(path, line, cause) from None


def file_encoding(path: FilePath) -> str:
    """Returns the encoding that `open_text` reads a file in."""
    with open_bytes(path) as raw, _gzip_errors(path):
        return _stated_encoding.get() or _encoding(_sample(raw), _FILE_ENCODINGS)


def error_at(path: FilePath, line: int, cause: str) -> UserError:
    return UserError(f"{path}, line {line}: {cause}")


def row_too_long(path: FilePath, line: int) -> UserError:
    return error_at(path, line, f"a row may hold at most {MAX_ROW_CHARACTERS:,} characters.")


def require_file(path: FilePath) -> None:
    if Path(path).is_dir():
        raise UserError(f"{path} is a folder, and a file is needed.")
    if not Path(path).exists():
        raise UserError(f"{path} does not exist.")
    if not Path(path).is_file():
        raise UserError(f"{path} is a pipe or a device. Save its content to a file first.")


def starts_with(path: FilePath, *signatures: bytes) -> bool:
    require_file(path)
    with Path(path).open("rb") as stream:
        return stream.read(8).startswith(signatures)


def open_bytes(path: FilePath) -> IO[bytes]:
    if starts_with(path, b"\x1f\x8b"):
        return cast(IO[bytes], gzip.open(path))
    return Path(path).open("rb")


@contextmanager
def _gzip_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UserError(f"{path}: the gzip file is cut short or damaged ({error}).") from None


def _first_damaged_line(stream: io.TextIOWrapper) -> int:
    stream.seek(0)
    stream.reconfigure(errors="replace")
    with suppress(UnicodeError):  # UTF-16 without its byte-order mark fails even so.
        return next((n for n, text in enumerate(stream, 1) if "\ufffd" in text), 1)
    return 1


def _sample(raw: IO[bytes]) -> bytes:
    """Returns the first stretch of the file that is not ASCII, which every encoding shares."""
    while (block := raw.read(_SAMPLE_BYTES)) and block.isascii():
        pass
    block += raw.read(_SAMPLE_BYTES)
    whole = _WHOLE_CHARACTERS.match(block) if raw.read(1) else None
    return whole[0] if whole else block


def _encoding(sample: bytes, encodings: list[str]) -> str:
    # UTF-8 with one damaged line is often valid GBK. It must be reported, not read as nonsense.
    lines = [line for line in sample.split(b"\n") if not line.isascii()]
    sound = sum(line.decode(errors="ignore").encode() == line for line in lines)
    if 2 * sound >= len(lines) and not sample.startswith((b"\xff\xfe", b"\xfe\xff")):
        return "utf_8"
    if sum(map(len, lines)) < _FEWEST_BYTES_FOR_RARER_ENCODINGS:
        encodings = encodings[:4]
    matches = charset_normalizer.from_bytes(sample, cp_isolation=encodings, threshold=1)

    def misfit(match: charset_normalizer.CharsetMatch) -> tuple[float, ...]:
        """As the library ranks them, but in a near tie our order decides."""
        chaos, multibyte = round(match.chaos, 1), round(match.multi_byte_usage, 1)
        return chaos, -match.coherence, -multibyte, encodings.index(match.encoding)

    return min(matches, key=misfit).encoding if matches else "utf_8"
