"""Documents, their parses, and corpora of them."""
