"""Parquet files, whose rows are read as JSON objects are."""

from collections.abc import Iterator
from pathlib import Path

from keras_tgeacm.errors import UserError
from keras_tgeacm.text.files import starts_with
from keras_tgeacm.text.json_rows import JsonRow

_BATCH_ROWS = 1024


def is_parquet(path: Path) -> bool:
    return starts_with(path, b"PAR1")


def read_parquet(path: Path) -> Iterator[JsonRow]:
    """Streams the rows, numbered from 1."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise UserError(f"{path} needs pyarrow: pip install '.[parquet]'.") from None
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(_BATCH_ROWS) for row in batch.to_pylist())
            yield from (JsonRow(number, row) for number, row in enumerate(rows, 1))
    except (pyarrow.ArrowException, OSError) as error:
        raise UserError(f"{path} is not a readable Parquet file ({error}).") from None
