"""The models in use, what the workers are doing, and trying the models out."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.models import Project, Review
from annotation.records import ReviewRecord
from annotation.views.guards import Visit, errors_shown, for_leads, posted_number
from annotation.views.marked_text import pieces, show_opinions
from models_ml import catalogue
from models_ml.display import blocks, names
from models_ml.forms import TryForm
from models_ml.models import Version
from models_ml.services import answering, settings, versions
from models_ml.views.parts import chosen_model, live

VERSIONS_PER_PAGE = 30


@for_leads
def overview(request: Visit, project: Project) -> HttpResponse:
    def content() -> dict[str, Any]:
        return models_in_use(project) | {"form": TryForm()}

    return live(request, project, "models/in_use.html", content, "models/overview.html")


@for_leads
def panel(request: Visit, project: Project) -> HttpResponse:
    """The dashboard's."""
    return live(request, project, "models/panel.html", lambda: models_in_use(project))


@require_POST
@for_leads
def control(request: Visit, project: Project) -> HttpResponse:
    actions = {"retrain": settings.ask_to_retrain, "tables": settings.ask_for_tables, "cancel": settings.cancel}
    if act := actions.get(request.POST.get("action", "")):
        act(project)
    back = request.POST.get("back")
    return (
        redirect("model-tables", project.slug, back)
        if back in ("ratings", "opinions")
        else redirect("models", project.slug)
    )


@require_POST
@for_leads
def try_it(request: Visit, project: Project) -> HttpResponse:
    form, context = TryForm(request.POST), {}
    if form.is_valid():
        with errors_shown(form):
            [prediction] = answering.answer(project, [ReviewRecord(text=form.cleaned_data["text"])])
            opinions = show_opinions(Review(text=prediction.text, sentences=prediction.sentences), prediction.opinions)
            targets = [opinion.target for opinion in prediction.opinions or () if opinion.target]
            sentences: list[Any] = [
                (pieces(prediction.text, span, targets), [([], each) for each in opinions if each.sentence == index])
                for index, span in enumerate(prediction.sentences)
            ]
            context = {"prediction": prediction, "aligned": {"sentences": sentences}}
    return render(request, "models/tried.html", {"project": project, "form": form, **context})


@for_leads
def version_list(request: Visit, project: Project) -> HttpResponse:
    if request.method == "POST":
        with errors_shown(request):
            versions.use(project, request.POST.get("model", "").replace("\0", ""), posted_number(request, "number"))
        return redirect(request.get_full_path())
    chosen, present = chosen_model(request, project)
    page = Paginator(versions.listed(project).filter(model=chosen), VERSIONS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "chosen": chosen,
        "present": present,
        "page": page,
        "rows": list(map(_described, page)),
    }
    return render(request, "models/versions.html", context)


def models_in_use(project: Project) -> dict[str, Any]:
    used, state = versions.in_use(project), settings.state_of(project)
    latest = versions.listed(project).values_list("trained_at", flat=True).first()
    passed_over = versions.listed(project).filter(trained_at=latest, in_use=False) if latest else []
    worse = {version.model for version in passed_over if version.scores.get("is_worse")}
    rows = [
        {
            "name": name,
            "title": names.TITLES[name],
            "measure": names.MEASURES[name],
            "problem": state.problems.get(name),
        }
        | (_described(used[name]) | {"newer_is_worse": name in worse} if name in used else {})
        for name in catalogue.models_of(project.rates, project.marks_opinions)
    ]
    return {
        "rows": rows,
        "has_models": bool(used),
        "until_due": settings.changes_until_due(project),
        "sway": blocks.sway_lines(state.sway),
    }


def _described(version: Version) -> dict[str, Any]:
    return {"version": version, "configuration": names.configuration(version.configuration)}
