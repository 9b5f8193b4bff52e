"""Sets of symbols that are labelled by sense."""
