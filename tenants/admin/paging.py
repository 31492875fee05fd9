"""Lists count their rows only so far past the page that is shown, so a long one opens as fast as a short one."""

from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.http import QueryDict

from common.text import whole_number

ROWS_COUNTED = 10_000
# Each match of a search costs the reading of many rows that do not match.
MATCHES_COUNTED = 200


class NearPaginator(Paginator):
    def __init__(self, rows: Any, per_page: int, query: QueryDict) -> None:
        """`query` is a list's, or an autocomplete's."""
        super().__init__(rows, per_page)
        page = whole_number(str(query.get("p") or query.get("page") or "")) or 1
        is_search = query.get("q") or query.get("term")
        self.rows, self.most = rows, page * per_page + (MATCHES_COUNTED if is_search else ROWS_COUNTED)

    @cached_property
    def count(self) -> int:
        return self.rows.order_by().values("pk")[: self.most].count()

    @property
    def stopped_counting(self) -> bool:
        return self.count == self.most
