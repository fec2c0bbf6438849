"""One HTML page that says what was found, and how."""

from genewire.report._page import render, report, summary

__all__ = ["render", "report", "summary"]
