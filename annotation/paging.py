from typing import Any

from django.core.paginator import Page, Paginator


class LazyCountPaginator(Paginator):
    """A first page that is not full is the whole list, so a search with few hits runs once and not twice."""

    def page(self, number: Any) -> Page:
        if str(number) != "1":
            return super().page(number)
        rows = list(self.object_list[: self.per_page])
        if len(rows) < self.per_page:
            self.count = len(rows)
        return Page(rows, 1, self)

    def get_page(self, number: Any) -> Page:
        return self.page(1) if number is None else super().get_page(number)
