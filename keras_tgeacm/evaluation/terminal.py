"""Tables for standard output, which also paste into a Markdown page."""

from collections.abc import Sequence

from rich.cells import cell_len, set_cell_size


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """Formats rows, header first. Columns line up, also under Chinese text."""
    rows = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(
        f"| {' | '.join(map(set_cell_size, row, widths, strict=True))} |" for row in ruled
    )
