"""What all of oncowalk's figures share: one Vega theme, and the rendering of a figure to a file."""

from oncowalk.figures.rendering import FIGURE_EXTENSIONS, Figure, save_figure, theme

__all__ = ["FIGURE_EXTENSIONS", "Figure", "save_figure", "theme"]
