"""SemEval-2023 Task 1: its files, its metrics, and runs and comparisons over them."""
