"""The table of corrections, as CSV."""

from picsense.documents.export.table import table_format

FORMAT = table_format(".csv")
