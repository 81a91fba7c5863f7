"""A project's members, for its leads, and every account, for admins."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.errors import InvalidInputError
from annotation.forms.accounts import MemberForm, QuotaForm
from annotation.models import Membership, Project, User
from annotation.names import name_key
from annotation.services import accounts
from annotation.services import members as team
from annotation.views.guards import Visit, errors_shown, for_admins, for_leads

ACCOUNTS_PER_PAGE = 50


@for_leads
def members(request: Visit, project: Project) -> HttpResponse:
    form = MemberForm(request.POST or None)
    existing = None
    if form.is_valid():
        with errors_shown(form):
            name, role = form.cleaned_data["username"], form.cleaned_data["role"]
            confirmed = name_key(request.POST.get("existing", "")) == name_key(name)
            try:
                user, link = team.add(project, request.user, name, role, means_existing=confirmed)
            except team.NameTakenError as taken:
                existing = taken.user
            else:
                if link:
                    _show_invitation(request, user, link)
                else:
                    messages.success(request, _("%(name)s is added, and signs in as before.") % {"name": user})
                return redirect(request.path)
    memberships = project.memberships.select_related("user").order_by("user__name_key")
    rows = [(membership, accounts.may_invite(request.user, membership.user)) for membership in memberships]
    context = {"project": project, "form": form, "rows": rows, "existing": existing}
    return render(request, "people/members.html", context)


@require_POST
@for_leads
def change_member(request: Visit, project: Project, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=user_id, memberships__project=project)
    action = request.POST.get("action")
    with errors_shown(request):
        if action == "quota":
            form = QuotaForm(request.POST)
            if not form.is_valid():
                raise InvalidInputError(_("A quota is a whole number, or empty."))
            team.set_quota(project, user, form.cleaned_data["quota"])
            messages.success(request, _("Saved."))
        elif action == "invite":
            _show_invitation(request, user, team.invite(request.user, user))
        elif action == "remove":
            team.remove(project, request.user, user)
            messages.success(request, _("%(name)s is removed. Their readings stay.") % {"name": user})
        elif action in Membership.Role.values:
            team.change_role(project, request.user, user, action)
    return redirect("people", project.slug)


@for_admins
def accounts_page(request: Visit) -> HttpResponse:
    search = request.GET.get("search", "").replace("\0", "")
    # Imported readers can be hundreds, so those who can work here come first.
    users = User.objects.filter(name_key__contains=name_key(search)).prefetch_related("memberships__project")
    ordered = sorted(users, key=lambda user: not (user.is_admin or user.is_claimed or user.memberships.all()))
    page = Paginator(ordered, ACCOUNTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "people/accounts.html", {"page": page, "search": search})


@require_POST
@for_admins
def change_account(request: Visit, user_id: int) -> HttpResponse:
    user = get_object_or_404(User, id=user_id)
    action = request.POST.get("action")
    with errors_shown(request):
        team.refuse_own_account(request.user, user)
        if action == "invite":
            _show_invitation(request, user, team.invite(request.user, user))
        elif action in ("activate", "deactivate"):
            accounts.set_active(user, action == "activate")
        elif action in ("promote", "demote"):
            accounts.set_admin(user, action == "promote")
    return redirect("accounts")


def _show_invitation(request: Visit, user: User, path: str) -> None:
    address = accounts.full_address(path, request)
    words = _("Send this link to %(name)s. It works once, for 7 days, and lets them choose a password.") % {
        "name": user
    }
    field = '<input class="secret" readonly aria-label="{}" value="{}">'
    messages.info(request, format_html("{} " + field, words, _("Invitation link"), address))
