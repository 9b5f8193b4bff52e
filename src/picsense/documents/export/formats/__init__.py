"""The outputs of `illustrate`. Each module is named for its suffix, and has a `FORMAT`."""
