"""From the clauses that ask for a change in the calendar, to the dialogue's requests."""
