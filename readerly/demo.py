"""The sample study behind `readerly serve --demo`."""

from pathlib import Path

from django.db import transaction

from annotation.formats.sources import Source
from annotation.models import Link, Membership, Project
from annotation.presets import BLANK, HOTEL_GUIDELINES, OPINION_GUIDELINES
from annotation.services import accounts, categories, importing, jobs, projects

SLUG = "sample"
SAMPLE_FILE = Path(__file__).parent / "sample" / "hotels.jsonl"
DESCRIPTION = (
    "The reviews and their writers' ratings are invented. The readings by model-a, model-b and model-c are "
    "model-labelled, so the figures show the tool at work and say nothing about human readers."
)
CATEGORIES = {
    "room": "Size, bed, bathroom, view, noise and temperature",
    "cleanliness": "Dirt, smells and housekeeping",
    "service": "Staff, check-in and the handling of problems",
    "food": "Breakfast, restaurant and bar",
    "location": "Surroundings and getting there",
    "facilities": "Pool, lift, parking, wifi and the like",
    "value": "Prices, and what they buy",
    "overall": "The hotel or the stay as a whole",
}


def prepare() -> dict[str, str]:
    """Create the study if it is not there yet, and return a sign-in link for each role."""
    present = Project.objects.filter(deleted_at=None)
    project = present.filter(slug__startswith=SLUG, memberships__user__username="demo-lead").first()
    if project is None:
        project = _create_study()
        jobs.run_queued(project, ["default"])  # The dashboard is full from the first visit.
    people = {label: accounts.get_or_create_user(f"demo-{label.lower()}") for label in ("Annotator", "Lead", "Admin")}
    accounts.set_role(project, people["Annotator"], Membership.Role.ANNOTATOR)
    accounts.set_role(project, people["Lead"], Membership.Role.LEAD)
    accounts.set_admin(people["Admin"], True)
    return {label: accounts.create_link(Link.Purpose.DEMO, person) for label, person in people.items()}


def revoke_links() -> None:
    Link.objects.filter(purpose=Link.Purpose.DEMO).delete()


@transaction.atomic
def _create_study() -> Project:
    project = projects.create_project(slug=projects.free_slug(SLUG), name="Sample study: hotel reviews", preset=BLANK)
    project.description = DESCRIPTION
    project.save(update_fields=["description"])
    categories.add_categories(project, CATEGORIES)
    projects.set_guidelines(project, f"{HOTEL_GUIDELINES}\n\n{OPINION_GUIDELINES}")
    importing.import_files(project.slug, [Source.from_path(SAMPLE_FILE)], importing.ImportOptions())
    return project
