"""All that the site stores about one account, across its packages: to export it, and to erase it."""
