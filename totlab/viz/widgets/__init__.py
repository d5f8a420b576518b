"""Widgets. Each is a panel: controls above a tree, a picture or a text."""

from .panel import Panel

__all__ = ["Panel"]
