"""Pictures of trees (`tree/`), charts of results (`charts.py`), and widgets that redraw them (`widgets/`)."""

from .charts import bars, chart, plot_results, plot_tokens
from .tree.page import save_page
from .tree.picture import draw, draw_crossword
from .widgets.explorer import explore, replay
from .widgets.panel import live, watching
from .widgets.task_explorers import explore_crosswords, explore_poems
from .widgets.word_explorer import explore_words

__all__ = [
    "bars", "chart", "draw", "draw_crossword", "explore", "explore_crosswords", "explore_poems", "explore_words",
    "live", "plot_results", "plot_tokens", "replay", "save_page", "watching",
]  # fmt: skip
