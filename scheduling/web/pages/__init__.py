"""The public pages, which use no cookie and so work inside another site's frame."""
