"""Saves the story that `picsense.story` returned."""

from picsense.documents.stories.output import save

__all__ = ["save"]
