"""`manage.py evaluate`: scripted patients talk to a model, and the calendar says how well it did."""
