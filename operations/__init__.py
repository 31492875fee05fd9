"""Running an install: its processes, first run, health, doctor, backups and evaluation."""
