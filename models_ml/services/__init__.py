"""What ties the models to projects: storage, jobs and the rules for both."""
