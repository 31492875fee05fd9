"""Which daily totals a clinic keeps, and the triggers that note what outdates them."""
