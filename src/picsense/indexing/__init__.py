"""A folder's index: a catalogue of its files, and shards of its vectors for searching."""
