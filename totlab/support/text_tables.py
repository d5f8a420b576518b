"""A table for a terminal or for a notebook. Each row is a dictionary from headings to text."""

from html import escape


def grid_of(rows: list[dict[str, str]]) -> list[list[str]]:
    """The headings, and then each row's cells under them."""
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    grid = [headings]
    for row in rows:
        grid.append([row.get(heading, "") for heading in headings])
    return grid


def text_table(caption: str, rows: list[dict[str, str]]) -> str:
    """The first column is aligned to the left, and the others to the right."""
    if not rows:
        return caption
    grid = grid_of(rows)
    widths = [max(map(len, column)) for column in zip(*grid)]
    lines = [caption]
    for name, *others in grid:
        aligned = [cell.rjust(width) for cell, width in zip(others, widths[1:])]
        lines.append("  ".join([name.ljust(widths[0]), *aligned]))
    return "\n".join(lines)


def html_table(caption: str, rows: list[dict[str, str]]) -> str:
    html = ""
    for number, cells in enumerate(grid_of(rows)):
        tag = "td" if number else "th"
        row = "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells)
        html += f"<tr>{row}</tr>"
    return f"<table><caption>{escape(caption)}</caption>{html}</table>"
