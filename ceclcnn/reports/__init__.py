"""HTML pages that need no network. Jinja escapes every text that goes into them."""
