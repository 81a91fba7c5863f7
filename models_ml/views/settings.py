from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.formats.sources import Source
from annotation.models import Project, Suggestion
from annotation.models.reviews import HAS_FREE_SLOT
from annotation.services import jobs
from annotation.views.guards import Visit, errors_shown, for_leads
from annotation.views.saving import save_project, saved
from models_ml.apps import SUGGESTING_JOB
from models_ml.display import blocks
from models_ml.forms import LexiconForm, SuggestionsForm, TrainingForm
from models_ml.services import settings
from models_ml.text.lexicon_files import MAX_LEXICON_BYTES


@for_leads
def training(request: Visit, project: Project) -> HttpResponse:
    is_upload = "language" in request.POST
    posted = None if is_upload else request.POST or None
    form = TrainingForm(posted, instance=settings.settings_of(project), is_admin=request.user.is_admin)
    upload = (
        LexiconForm(request.POST, request.FILES) if is_upload else LexiconForm(initial={"language": project.language})
    )
    if form.is_valid():
        with errors_shown(form):
            settings.change_settings(project, request.user, **form.cleaned_data)
            return saved(request)
    if upload.is_valid():
        with errors_shown(upload):
            given = upload.cleaned_data
            source = Source(given["file"].name, given["file"].read(MAX_LEXICON_BYTES + 1))
            for notice in settings.upload_lexicon(project, given["language"], source, given["encoding"] or None):
                messages.warning(request, notice)
            return saved(request)
    lexicons = project.lexicons.filter(in_use=True).defer("content").order_by("language")
    context = {"project": project, "form": form, "upload": upload, "lexicons": lexicons}
    return render(request, "models/settings.html", context)


@require_POST
@for_leads
def remove_lexicon(request: Visit, project: Project) -> HttpResponse:
    with errors_shown(request):
        settings.remove_lexicon(project, request.POST.get("lexicon", ""))
    return redirect("model-settings", project.slug)


@for_leads
def suggestions(request: Visit, project: Project) -> HttpResponse:
    form = SuggestionsForm(request.POST or None, instance=Project.objects.get(id=project.id))
    if response := save_project(request, project, form):
        return response
    context = {
        "project": project,
        "form": form,
        "sway": blocks.sway_lines(settings.state_of(project).sway),
        "status": jobs.status(project, SUGGESTING_JOB),
        "ready": Suggestion.objects.filter(review__in=project.reviews.filter(HAS_FREE_SLOT)).count(),
        "has_models": project.model_versions.exists(),
    }
    return render(request, "models/suggestions.html", context)
