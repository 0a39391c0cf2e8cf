"""The programs that make the files in kb/data. Each runs with `python -m`."""
