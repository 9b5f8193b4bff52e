"""Saves the cards that `picsense.illustrate` returned."""

from picsense.documents.export import save

__all__ = ["save"]
