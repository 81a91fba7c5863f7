"""Signing in, by password or by link."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from annotation.forms.accounts import ChoosePasswordForm, FirstAdminForm
from annotation.models import Link, User
from annotation.services import accounts
from annotation.views.guards import errors_shown


class SignInView(auth.LoginView):
    template_name = "accounts/sign_in.html"


class ChangePasswordView(SuccessMessageMixin, auth.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = _("Your password is changed.")


def sign_in(request: HttpRequest, user: User) -> None:
    """Someone who has shown who they are in another way than by password."""
    login(request, user, "django.contrib.auth.backends.ModelBackend")


@login_not_required
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = accounts.find_link(secret)
    if link is None:
        return render(request, "accounts/dead_link.html", status=404)
    if link.purpose == Link.Purpose.DEMO and link.user:
        sign_in(request, link.user)
        return redirect("home")
    form = (ChoosePasswordForm if link.user else FirstAdminForm)(request.POST or None)
    if form.is_valid():
        with errors_shown(form):
            user = accounts.use_link(
                link, password=form.cleaned_data["password"], username=form.cleaned_data.get("username", "")
            )
            sign_in(request, user)
            messages.success(request, _("Welcome. Next time, sign in as %(name)s.") % {"name": user.username})
            return redirect("home")
    return render(request, "accounts/choose_password.html", {"form": form, "invited": link.user, "secret": secret})
