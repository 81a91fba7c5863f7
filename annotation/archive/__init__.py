"""A whole project as one zip, which moves it between installations."""
