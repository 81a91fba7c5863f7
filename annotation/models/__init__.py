from annotation.models.audit import AuditEntry
from annotation.models.imports import Import
from annotation.models.jobs import Job
from annotation.models.people import ApiToken, Link, User
from annotation.models.projects import Category, Guidelines, Membership, Project
from annotation.models.readings import Exposure, Gold, PastReading, Reading
from annotation.models.reviews import Amendment, Review
from annotation.models.snapshots import Snapshot
from annotation.models.suggestions import Offer, Suggestion

__all__ = [
    "Amendment",
    "ApiToken",
    "AuditEntry",
    "Category",
    "Exposure",
    "Gold",
    "Guidelines",
    "Import",
    "Job",
    "Link",
    "Membership",
    "Offer",
    "PastReading",
    "Project",
    "Reading",
    "Review",
    "Snapshot",
    "Suggestion",
    "User",
]
