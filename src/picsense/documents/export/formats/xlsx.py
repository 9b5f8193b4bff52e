"""The table of corrections, as a workbook whose cells are all text."""

from picsense.documents.export.table import table_format

FORMAT = table_format(".xlsx")
