"""Which picture shows a word in its sense. docs/matching.md explains it."""
