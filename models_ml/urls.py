from django.urls import path

from models_ml import views

urlpatterns = [path("projects/<project:slug>/models/panel/", views.panel, name="models-panel")]
