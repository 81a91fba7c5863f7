from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from annotation.api import annotating, exports, imports, jobs, people, projects, readings, reviews

_project = [
    path("next/", annotating.next_review, name="api-next"),
    re_path(r"^reviews/(?P<key>[\w-]+)/reading/$", annotating.own_reading, name="api-reading"),
    path("my-readings/", readings.OwnReadingList.as_view(), name="api-own-readings"),
    path("", projects.ProjectDetail.as_view(), name="api-project"),
    path("categories/", projects.CategoryList.as_view(), name="api-categories"),
    path("categories/<int:category_id>/", projects.CategoryDetail.as_view(), name="api-category"),
    path("guidelines/", projects.GuidelinesList.as_view(), name="api-guidelines"),
    path("snapshots/", projects.SnapshotList.as_view(), name="api-snapshots"),
    path("progress/", projects.ProgressView.as_view(), name="api-progress"),
    path("members/", people.MemberList.as_view(), name="api-members"),
    path("members/<int:user_id>/", people.MemberDetail.as_view(), name="api-member"),
    path("members/<int:user_id>/invitation/", people.MemberInvitation.as_view(), name="api-member-invitation"),
    path("reviews/", reviews.ReviewList.as_view(), name="api-reviews"),
    path("reviews/send-back/", reviews.SendBack.as_view(), name="api-send-back"),
    path("reviews/<int:review_number>/", reviews.ReviewDetail.as_view(), name="api-review"),
    path("reviews/<int:review_number>/sentences/", reviews.ReviewSentences.as_view(), name="api-sentences"),
    path("readings/", readings.ReadingList.as_view(), name="api-readings"),
    path("readings/<int:reading_number>/", readings.ReadingDetail.as_view(), name="api-history"),
    path("readings/<int:reading_number>/reply/", readings.ReadingReply.as_view(), name="api-reply"),
    path("readings/<int:reading_number>/restore/", readings.ReadingRestore.as_view(), name="api-restore"),
    path("imports/", imports.ImportList.as_view(), name="api-imports"),
    path("imports/<int:import_id>/", imports.ImportDetail.as_view(), name="api-import"),
    path("imports/<int:import_id>/faults/", imports.ImportFaults.as_view(), name="api-import-faults"),
    path("imports/<int:import_id>/preview/", imports.ImportPreview.as_view(), name="api-import-preview"),
    path("imports/<int:import_id>/start/", imports.ImportStart.as_view(), name="api-import-start"),
    path("imports/<int:import_id>/stop/", imports.ImportStop.as_view(), name="api-import-stop"),
    path("imports/<int:import_id>/undo/", imports.ImportUndo.as_view(), name="api-import-undo"),
    path("export/", exports.Export.as_view(), name="api-export"),
    path("export/contents/", exports.ExportPreview.as_view(), name="api-export-contents"),
    path("archive/", exports.ProjectArchive.as_view(), name="api-archive"),
    path("jobs/", jobs.JobList.as_view(), name="api-jobs"),
    path("jobs/<slug:kind>/", jobs.JobDetail.as_view(), name="api-job"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("projects/<project:slug>/", include(_project)),
    path("projects/", projects.ProjectList.as_view(), name="api-projects"),
    path("archives/", exports.Archives.as_view(), name="api-open-archive"),
    path("me/", people.OwnAccount.as_view(), name="api-me"),
    path("tokens/", people.TokenList.as_view(), name="api-tokens"),
    path("tokens/<int:token_id>/", people.TokenDetail.as_view(), name="api-token"),
    path("accounts/", people.AccountList.as_view(), name="api-accounts"),
    path("accounts/<int:user_id>/", people.AccountDetail.as_view(), name="api-account"),
    path("accounts/<int:user_id>/invitation/", people.AccountInvitation.as_view(), name="api-account-invitation"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api-schema"),
]
