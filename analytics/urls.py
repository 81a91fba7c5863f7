from django.urls import URLResolver, include, path

from analytics import api
from analytics.views import dashboard, gold, selections, taking_away

_project = [
    path("", dashboard.overview, name="dashboard"),
    path("agreement/<str:page>/", dashboard.details, name="details"),
    path("figure/", selections.figure, name="figure"),
    path("report/", taking_away.report_page, name="report"),
    path("report/<str:name>", taking_away.download, name="download"),
    path("report/<int:snapshot_id>/<str:name>", taking_away.download, name="snapshot-download"),
    path("gold/", gold.queue, name="adjudication"),
    path("gold/next/", gold.next_case, name="adjudicate-first"),
    path("gold/<int:review_id>/", gold.adjudicate, name="adjudicate"),
    path("gold/<int:review_id>/next/", gold.next_case, name="adjudicate-after"),
]

_api = [
    path("agreement/", api.Agreement.as_view(), name="api-agreement"),
    path("agreement/ratings/", api.RatingAgreement.as_view(), name="api-rating-agreement"),
    path("gold/", api.GoldList.as_view(), name="api-gold-list"),
    path("gold/queue/", api.GoldQueue.as_view(), name="api-gold-queue"),
    path("gold/consensus/", api.Consensus.as_view(), name="api-consensus"),
    path("gold/<int:review_number>/", api.GoldDetail.as_view(), name="api-gold"),
]

urlpatterns: list[URLResolver] = [
    path("projects/<project:slug>/", include(_project)),
    path("api/v1/projects/<project:slug>/", include(_api)),
]
