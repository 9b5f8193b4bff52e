"""What saves cards and stories: `export.save` and `stories.save`."""

from picsense.library import export, stories

__all__ = ["export", "stories"]
