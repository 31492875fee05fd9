"""Pages for what can be booked: services, professionals, rotas, places, plans and coverage."""

from scheduling.admin.catalog import coverage, payers, places, professionals, rotas, services

__all__ = ["coverage", "payers", "places", "professionals", "rotas", "services"]
