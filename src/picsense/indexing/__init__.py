"""The index of a folder: its scan, catalogue and mapped vectors."""
