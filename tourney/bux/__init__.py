"""Play money and the site's ladder."""
