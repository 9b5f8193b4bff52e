"""What users ask for: search, sort, audit, cards and stories."""
