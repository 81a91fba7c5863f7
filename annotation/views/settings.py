from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.forms.projects import CategoryFormSet, GuidelinesForm, StudyForm
from annotation.models import Project
from annotation.services import projects
from annotation.services.exporting import meta_keys
from annotation.shortcuts import reserved_keys
from annotation.views.guards import Visit, errors_shown, for_leads


@for_leads
def study(request: Visit, project: Project) -> HttpResponse:
    form = StudyForm(
        request.POST or None,
        instance=Project.objects.get(id=project.id),  # Validation changes it, even when it then refuses.
        meta_keys=meta_keys(project),
        scale_is_fixed=projects.has_ratings(project),
    )
    if form.is_valid():
        with errors_shown(form):
            projects.update_project(project, **form.cleaned_data)
            return _saved(request)
    return render(request, "settings/study.html", {"project": project, "form": form})


@for_leads
def categories(request: Visit, project: Project) -> HttpResponse:
    rows = list(project.categories.values("id", "name", "description", "key", "retired"))
    formset = CategoryFormSet(request.POST or None, initial=rows)
    if formset.is_valid():
        with errors_shown(request):
            projects.save_categories(project, [form.category() for form in formset if form.cleaned_data])
            return _saved(request)
    context = {"project": project, "formset": formset, "reserved": sorted(reserved_keys(project.polarities))}
    return render(request, "settings/categories.html", context)


@for_leads
def guidelines(request: Visit, project: Project) -> HttpResponse:
    versions = list(project.guidelines.order_by("-version"))
    form = GuidelinesForm(request.POST or None, initial={"text": versions[0].text})
    if form.is_valid():
        projects.set_guidelines(project, form.cleaned_data["text"])
        return _saved(request)
    return render(request, "settings/guidelines.html", {"project": project, "form": form, "versions": versions})


def _saved(request: Visit) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect(request.path)
