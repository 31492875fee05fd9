"""Services, professionals, prices and coverage, to and from spreadsheets."""
