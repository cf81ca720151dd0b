"""Cards as spreadsheets, one card a row: `table` is the layout, `csv` and `xlsx` are the containers."""
