from django.urls import path

from analytics import views

urlpatterns = [
    path("projects/<project:slug>/", views.dashboard, name="dashboard"),
    path("api/v1/projects/<project:slug>/agreement/", views.agreement, name="api-agreement"),
]
