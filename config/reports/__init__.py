"""How the front desk did over some days. Try it counts for nothing here."""
