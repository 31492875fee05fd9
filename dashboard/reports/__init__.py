"""How the front desk did over some days, leaving out Try it and imported appointments."""
