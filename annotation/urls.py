from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path

from annotation.views import (
    accounts,
    api_pages,
    archives,
    data,
    exports,
    people,
    projects,
    review,
    review_list,
    settings,
    team,
    workbench,
)

_project = [
    path("annotate/", workbench.annotate, name="annotate"),
    path("my-readings/", workbench.own_readings, name="own-readings"),
    path("progress/", team.progress_page, name="progress"),
    path("progress/hours.csv", team.hours, name="hours"),
    path("progress/pause/", team.pause, name="pause"),
    path("notes/", team.notes, name="notes"),
    path("reviews/", review_list.review_list, name="reviews"),
    path("reviews/send-back/", review_list.send_back, name="send-back"),
    path("reviews/<int:review_id>/", review.detail, name="review"),
    path("reviews/<int:review_id>/gold/", review.change_gold, name="gold"),
    path("reviews/<int:review_id>/sentences/", review.sentences, name="sentences"),
    path("readings/<int:reading_id>/", review.reading_history, name="history"),
    path("people/", people.members, name="people"),
    path("people/<int:user_id>/", people.change_member, name="member"),
    path("import/", data.upload, name="import"),
    path("export/", exports.export, name="export"),
    path("export/contents/", exports.contents, name="export-contents"),
    path("export/archive/", archives.archive, name="archive"),
    path("settings/", settings.study, name="settings"),
    path("settings/assignment/", settings.queue_rules, name="assignment"),
    path("settings/categories/", settings.category_list, name="categories"),
    path("settings/categories/merge/", settings.merge, name="merge"),
    path("settings/guidelines/", settings.guidelines, name="guidelines"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/", include("annotation.api.urls")),
    path("api/", api_pages.reference, name="api-reference"),
    path("tokens/", api_pages.tokens, name="tokens"),
    path("projects/<project:slug>/", include(_project)),
    path("", projects.home, name="home"),
    path("new-project/", projects.create, name="new-project"),
    path("open-archive/", archives.open_archive, name="open-archive"),
    path("accounts/", people.accounts_page, name="accounts"),
    path("accounts/<int:user_id>/", people.change_account, name="account"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePasswordView.as_view(), name="password"),
    path("link/<str:secret>/", accounts.follow_link, name="link"),
]
