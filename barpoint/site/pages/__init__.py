"""The pages for keeping a site."""
