from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Q

from annotation.names import MAX_NAME_LENGTH, RESERVED_NAMES, name_key


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(name_key=name_key(username or ""))


class User(AbstractBaseUser):
    """A person. One who came with imported readings has no password, and cannot sign in until invited."""

    username = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    name_key = models.TextField(unique=True, editable=False)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    # A hash of who they are at the OpenID Connect provider.
    identity = models.CharField(max_length=64, null=True, unique=True, editable=False)  # noqa: DJ001

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        ordering = ["name_key"]
        constraints = [models.CheckConstraint(condition=~Q(name_key__in=RESERVED_NAMES), name="user_name_not_reserved")]

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.name_key = name_key(self.username)
        super().save(*args, **kwargs)

    @property
    def is_claimed(self) -> bool:
        """Whether someone can sign in to it, by password or through the provider."""
        return self.has_usable_password() or self.identity is not None


class Link(models.Model):
    """A secret address that lets its holder in. Only its hash is stored."""

    class Purpose(models.TextChoices):
        FIRST_ADMIN = "first-admin"
        INVITATION = "invitation"
        DEMO = "demo"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=20, choices=Purpose)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.purpose} link"


class ApiToken(models.Model):
    digest = models.CharField(max_length=64, unique=True)
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=MAX_NAME_LENGTH, default="Made by add_member")
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return f"token of {self.user}"
