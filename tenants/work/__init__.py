"""Background work: tasks in a clinic's scope, sweeps of due rows and each clinic's share of threads."""
