from django.contrib.auth import views as auth
from django.urls import URLPattern, URLResolver, include, path, re_path

from annotation.api import annotating
from annotation.views import accounts, data, people, projects, reviews, settings, workbench

_project = [
    path("annotate/", workbench.annotate, name="annotate"),
    path("reviews/", reviews.review_list, name="reviews"),
    path("reviews/<int:review_id>/", reviews.review_detail, name="review"),
    path("people/", people.members, name="people"),
    path("people/<int:user_id>/", people.change_member, name="member"),
    path("import/", data.upload, name="import"),
    path("export/", data.export, name="export"),
    path("settings/", settings.study, name="settings"),
    path("settings/categories/", settings.categories, name="categories"),
    path("settings/guidelines/", settings.guidelines, name="guidelines"),
]

_api = [
    path("next/", annotating.next_review, name="api-next"),
    re_path(r"^reviews/(?P<key>[\w-]+)/reading/$", annotating.own_reading, name="api-reading"),
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/projects/<project:slug>/", include(_api)),
    path("projects/<project:slug>/", include(_project)),
    path("", projects.home, name="home"),
    path("new-project/", projects.create, name="new-project"),
    path("accounts/", people.accounts_page, name="accounts"),
    path("accounts/<int:user_id>/", people.change_account, name="account"),
    path("sign-in/", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("password/", accounts.ChangePasswordView.as_view(), name="password"),
    path("link/<str:secret>/", accounts.follow_link, name="link"),
]
