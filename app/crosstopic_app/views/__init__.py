"""A folder for each page: its script, page.py, and the parts that only it uses."""
