"""A story and its units, its table of corrections, and its page."""
