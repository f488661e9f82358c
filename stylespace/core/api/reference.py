"""The OpenAPI description, and the page that shows it."""

from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView
from rest_framework.request import Request
from rest_framework.views import APIView

from stylespace.core.api import HasRole
from stylespace.core.api.routing import WhateverIsAccepted
from stylespace.core.models import Role


class Schema(SpectacularAPIView):
    permission_classes = [HasRole]
    roles = Role.values


class Page(APIView):
    content_negotiation_class = WhateverIsAccepted
    roles = Role.values

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        return render(request._request, "core/api.html")
