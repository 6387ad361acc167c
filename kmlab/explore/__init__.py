"""`kmlab explore`: from a file as people save it to a summary, a page and a CSV."""
