"""For admins: deleting and restoring a project, erasing a review, and anonymising a person."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.forms.removal import AnonymiseForm, DeleteProjectForm, EraseReviewForm
from annotation.models import Project, User
from annotation.services import anonymising, deletion, erasure
from annotation.services.access import require_admin
from annotation.views.guards import Visit, errors_shown, for_admins, for_leads

LISTED = 20


@for_leads
def delete_project(request: Visit, project: Project) -> HttpResponse:
    require_admin(request.user)
    form = DeleteProjectForm(request.POST or None)
    if form.is_valid():
        with errors_shown(form):
            deletion.delete(project, form.cleaned_data["name"])
            messages.success(request, _("%(name)s is deleted. You can restore it for 30 days.") % {"name": project})
            return redirect("home")
    context = {
        "project": project,
        "form": form,
        "reviews": project.reviews.count(),
        "readings": project.readings.filter(state="submitted").count(),
        "until": deletion.recoverable_until(project),
    }
    return render(request, "settings/delete.html", context)


@require_POST
@for_admins
def restore_project(request: Visit, slug: str) -> HttpResponse:
    project = get_object_or_404(Project, slug=slug)
    with errors_shown(request):
        deletion.restore(project)
        messages.success(request, _("%(name)s is restored.") % {"name": project})
    return redirect("home")


@for_leads
def erase_review(request: Visit, project: Project, review_id: int) -> HttpResponse:
    require_admin(request.user)
    review, form = get_object_or_404(project.reviews, id=review_id), EraseReviewForm(request.POST or None)
    if form.is_valid():
        with errors_shown(form):
            erasure.erase(project, review.id, form.cleaned_data["id"])
            messages.success(request, _("The review is erased."))
            return redirect("reviews", project.slug)
    context = {"project": project, "review": review, "form": form, "copies": erasure.copies(review)[:LISTED]}
    return render(request, "reviews/erase.html", context)


@for_admins
def anonymise(request: Visit, user_id: int) -> HttpResponse:
    person, form = get_object_or_404(User, id=user_id), AnonymiseForm(request.POST or None)
    if form.is_valid():
        with errors_shown(form):
            typed, replace = form.cleaned_data["username"], form.cleaned_data["replace_mentions"]
            person = anonymising.anonymise(request.user, person, typed, replace_mentions=replace)
            messages.success(request, _("Done. Their readings are now by %(name)s.") % {"name": person})
            return redirect("accounts")
    mentions = anonymising.mentions_of(person)
    context = {
        "person": person,
        "form": form,
        "projects": anonymising.projects_of(person),
        "mentions": mentions[:LISTED],
        "more": len(mentions[LISTED:]),
    }
    return render(request, "people/anonymise.html", context)
