"""How the front desk did over some days. Try it and imported visits count for nothing here."""
