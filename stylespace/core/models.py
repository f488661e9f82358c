"""People and their tokens, the shop's settings, jobs, imports and the audit log."""

from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from stylespace.core import limits
from stylespace.core.names import name_key


class Role(models.TextChoices):
    TAGGER = "tagger"
    STYLIST = "stylist"
    ADMIN = "admin"
    STOREFRONT = "storefront"  # Only tokens hold it.


class UserManager(BaseUserManager["User"]):
    def named(self, username: str) -> models.QuerySet["User"]:
        return self.filter(key=name_key(username))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()


class User(AbstractBaseUser):
    username = models.CharField("sign-in name", max_length=150, unique=True)
    key = models.TextField(unique=True, editable=False)
    is_tagger = models.BooleanField("tagger", default=False)
    is_stylist = models.BooleanField("stylist", default=False)
    is_admin = models.BooleanField("admin", default=False)
    is_active = models.BooleanField(default=True)

    objects = UserManager()
    USERNAME_FIELD = "username"

    def save(self, **options: Any) -> None:
        self.key = name_key(self.username)
        super().save(**options)

    @property
    def roles(self) -> list[str]:
        held = {
            Role.TAGGER: self.is_tagger,
            Role.STYLIST: self.is_stylist,
            Role.ADMIN: self.is_admin,
        }
        return [role.value for role in held if held[role]]

    @property
    def can_tag(self) -> bool:
        return self.is_tagger or self.is_admin

    @property
    def can_style(self) -> bool:
        return self.is_stylist or self.is_admin


class Token(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    role = models.CharField(max_length=20, choices=Role)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)


class Shop(models.Model):
    """The one row of settings that admins edit."""

    name = models.CharField(max_length=60, default="Stylespace")
    currency = models.CharField(max_length=3, default="USD")
    box_size = models.IntegerField(default=3)
    interval = models.IntegerField(default=30)  # Days between a member's boxes.
    demo = models.CharField(max_length=100, blank=True)  # The made-up shop's size and seed.


class Stamp(models.Model):
    name = models.CharField(max_length=50, primary_key=True)
    value = models.CharField(max_length=16)


class Renewal(models.Model):
    """What one write under a stamp touched, so that a process need not load everything again."""

    name = models.CharField(max_length=50)
    value = models.CharField(max_length=16, unique=True)  # That it gave the stamp.
    touched = models.TextField()  # Ids, parted by commas. Empty if it may have been any.


class Job(models.Model):
    """What is owed of one kind of background work. It is owed while `wanted` exceeds `built`."""

    name = models.CharField(max_length=50, primary_key=True)
    wanted = models.BigIntegerField(default=0)
    built = models.BigIntegerField(default=0)
    first_wanted_at = models.DateTimeField(null=True)
    last_wanted_at = models.DateTimeField(null=True)
    lease = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    runs = models.BigIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)
    outcome = models.TextField(blank=True)
    setup = models.TextField(blank=True, default="")  # See `JobKind.setup`.
    failures = models.IntegerField(default=0)
    error = models.TextField(blank=True)
    retry_at = models.DateTimeField(null=True)
    lacks_a_model = False  # Known only to the process that has just run it.

    @property
    def owed(self) -> bool:
        return self.wanted > self.built

    @property
    def running(self) -> bool:
        return self.lease_until is not None and self.lease_until > timezone.now()


class Part(models.Model):
    """A chunk of a job's work, which any worker of its queue may do."""

    class State(models.IntegerChoices):
        WAITING = 0
        DONE = 1
        FAILED = 2

    queue = models.CharField(max_length=10)
    work = models.TextField()
    given = models.JSONField()
    state = models.SmallIntegerField(choices=State, default=State.WAITING)
    result = models.JSONField(null=True)
    lease = models.CharField(max_length=32, blank=True)
    lease_until = models.DateTimeField(null=True)
    at = models.DateTimeField(default=timezone.now)


class Import(models.Model):
    """A stored file on its way into the shop. Rows up to `cursor` are written."""

    class State(models.TextChoices):
        CHECKING = "checking"
        CHECKED = "checked", "Waiting for you"
        REFUSED = "refused", "Could not be read"
        WRITING = "writing"
        DONE = "done"
        FAILED = "failed", "Stopped"

    kind = models.CharField(max_length=30)
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    file = models.FileField()
    folder = models.TextField(blank=True)  # Where its photo paths start. Uploads have none.
    spelling = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    report = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    cursor = models.BigIntegerField(default=0)
    crashes = models.IntegerField(default=0)  # Tries since the last that ended or wrote a chunk.
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def busy(self) -> bool:
        return self.state in (self.State.CHECKING, self.State.WRITING)


class Entry(models.Model):
    """One line of the audit log. Nothing edits or deletes it."""

    class Via(models.TextChoices):
        PAGE = "page"
        API = "api"
        COMMAND = "command"

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    via = models.CharField(max_length=10, choices=Via)
    kind = models.CharField(max_length=20)
    action = models.TextField()
    about = models.CharField(max_length=50, blank=True)  # A model's label, and its row.
    row = models.BigIntegerField(null=True)
    name = models.TextField(blank=True)
    changes = models.TextField(blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["user", "id"], name="entry_by_user"),
            models.Index(fields=["kind", "id"], name="entry_by_kind"),
            models.Index(fields=["user", "kind", "id"], name="entry_by_user_and_kind"),
        ]
