"""Lists and texts that users bring, their corrections, and what is written for them."""
