"""Users' tables: from a file to cells, from cells to columns, from columns to a dataset."""
