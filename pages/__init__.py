"""One module a page. Each has a `page` function that app.py puts in the navigation."""
