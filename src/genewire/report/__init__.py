"""One HTML page that says what was found, and how."""

from genewire.report._page import render, report

__all__ = ["render", "report"]
