"""The send queue: choosing a route, queueing, pacing and delivering."""
