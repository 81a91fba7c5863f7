from django.db import models


class Process(models.Model):
    """A worker or a scheduler that has reported itself running."""

    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    role = models.CharField(max_length=30)  # A queue's name, or "scheduler".
    seen_at = models.DateTimeField()
    trouble = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["host", "pid", "role"], name="process_once")]

    def __str__(self) -> str:
        return f"{self.role} on {self.host}"


class Backup(models.Model):
    """A run of `readerly backup` that ended well."""

    made_at = models.DateTimeField(auto_now_add=True)
    place = models.TextField()
    size = models.PositiveBigIntegerField()

    def __str__(self) -> str:
        return self.place
