"""Pages for webhooks and the delivery of their events."""
