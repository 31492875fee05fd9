"""Querysets that compile each shape of query once.

Django takes several times longer to build a query's SQL than the database takes to run it. Here a chain of ordinary
calls is only written down, as a recipe and its values. Django compiles each recipe once, and later runs reuse that SQL.
At the first call that cannot be written down, the queryset replays the others and is an ordinary one from then on.
"""

from common.queries.querysets import RecipeManager
from common.queries.recipes import Fixed
from common.queries.statements import insert

__all__ = ["Fixed", "RecipeManager", "insert"]
