from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.forms.projects import AssignmentForm, CategoryFormSet, GuidelinesForm, StudyForm
from annotation.models import Gold, Project
from annotation.services import categories, projects
from annotation.services.loading import meta_keys
from annotation.shortcuts import reserved_keys
from annotation.views.guards import Visit, errors_shown, for_leads, posted_number
from annotation.views.saving import save_project, saved


@for_leads
def study(request: Visit, project: Project) -> HttpResponse:
    form = StudyForm(
        request.POST or None,
        instance=Project.objects.get(id=project.id),  # Validation changes it, even when it then refuses.
        meta_keys=meta_keys(project),
        scale_is_fixed=projects.has_ratings(project),
    )
    if response := save_project(request, project, form):
        return response
    return render(request, "settings/study.html", {"project": project, "form": form})


@for_leads
def queue_rules(request: Visit, project: Project) -> HttpResponse:
    form = AssignmentForm(request.POST or None, instance=Project.objects.get(id=project.id))
    if response := save_project(request, project, form):
        return response
    context = {
        "project": project,
        "form": form,
        "gold": Gold.objects.filter(review__project=project, by_hand=True).count(),
    }
    return render(request, "settings/assignment.html", context)


@for_leads
def category_list(request: Visit, project: Project) -> HttpResponse:
    rows = list(project.categories.filter(merged_into=None).values("id", "name", "description", "key", "retired"))
    formset = CategoryFormSet(request.POST or None, initial=rows)
    if formset.is_valid():
        with errors_shown(request):
            categories.save_categories(project, [form.cleaned_data for form in formset if form.cleaned_data])
            return saved(request)
    context = {
        "project": project,
        "formset": formset,
        "rows": rows,
        "reserved": sorted(reserved_keys(project.polarities)),
        "merged": project.categories.exclude(merged_into=None).select_related("merged_into"),
    }
    return render(request, "settings/categories.html", context)


@require_POST
@for_leads
def merge(request: Visit, project: Project) -> HttpResponse:
    with errors_shown(request):
        into = posted_number(request, "into") if "into" in request.POST else None
        categories.merge(project, posted_number(request, "category"), into)
        messages.success(request, _("Saved."))
    return redirect("categories", project.slug)


@for_leads
def guidelines(request: Visit, project: Project) -> HttpResponse:
    versions = list(project.guidelines.order_by("-version"))
    form = GuidelinesForm(request.POST or None, initial={"text": versions[0].text})
    if form.is_valid():
        projects.set_guidelines(project, form.cleaned_data["text"])
        return saved(request)
    return render(request, "settings/guidelines.html", {"project": project, "form": form, "versions": versions})
