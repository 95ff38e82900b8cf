from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from frontend.views.common import SignedInRequest
from portal.accounts.tokens import issue_token


@never_cache
@login_required
def account(request: SignedInRequest) -> HttpResponse:
    token = issue_token(request.user, "Token") if request.method == "POST" else ""
    context = {"token": token, "stored": request.user.tokens.first()}
    return render(request, "account/account.html", context)
