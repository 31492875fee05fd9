"""A model's drafts for staff in the inbox, a reply or a summary, which are never sent or stored from here."""
