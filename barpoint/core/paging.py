"""A long list is read a page at a time, with `?page=`, on the site and in the API alike."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from drf_spectacular.utils import OpenApiParameter
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer

PAGE_PARAMETER = OpenApiParameter("page", int, description="From 1. The `Link` header has the next.")


def requested_page(request: HttpRequest, items: Any, size: int) -> "Page[Any]":
    """For `pages/pager.html`. A link to a page that is no longer there opens the last one."""
    return Paginator(items, size).get_page(request.GET.get("page"))


class ApiPages(PageNumberPagination):
    page_size = 100


def paged_response(request: Request, rows: QuerySet[Any], shape: type[BaseSerializer[Any]]) -> Response:
    """A plain list, as every other is, so the way to the next page is in a header."""
    pages = ApiPages()
    data = shape(pages.paginate_queryset(rows, request), many=True, context={"request": request}).data
    following = pages.get_next_link()
    return Response(data, headers={"Link": f'<{following}>; rel="next"'} if following else None)
