"""A run of the balance lab that was started in the admin."""

from datetime import timedelta

from django.db import models
from django.utils import timezone

from cards.library import limits
from cards.library.shapes import SHAPES
from cards.models.rows import RULESET_CHOICES

#: A running report gives a sign of life every second. After this much silence, its process is gone.
SILENCE = timedelta(seconds=45)


class Status(models.TextChoices):
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"
    FAILED = "failed"


class Question(models.TextChoices):
    """Each is the name of the subcommand of `combat` that answers it."""

    BALANCE = "balance", "Cards' worth"
    TUNE = "tune", "A fair number"
    CAMPAIGN = "campaign", "Whole runs"
    COMBOS = "combos", "Combos and loops"
    GRID = "grid", "Decks against encounters"


class ReportQuerySet(models.QuerySet["BalanceReport"]):
    def running(self) -> "ReportQuerySet":
        return self.filter(status=Status.RUNNING)

    def end(self, status: Status, **columns: object) -> int:
        """Only a running report ends, so whoever says so first is right."""
        return self.running().update(status=status, **columns)

    def fail_silent(self) -> None:
        silent = self.running().filter(heard_at__lt=timezone.now() - SILENCE)
        if silent.exists():  # An update would take SQLite's write lock even with nothing to write.
            silent.end(Status.FAILED, error="Its process stopped answering.")


class BalanceReport(models.Model):
    question = models.CharField(max_length=20, choices=Question, default=Question.BALANCE)
    ruleset = models.CharField(max_length=20, choices=RULESET_CHOICES)
    #: The name of the release whose changes it weighs, if it does.
    release = models.CharField(max_length=64, blank=True)
    #: The id that its campaign had, if it is a report of whole runs. Its progress then counts runs.
    campaign = models.CharField(max_length=limits.NAME, blank=True)
    command = models.TextField()
    author = models.TextField("by")
    created_at = models.DateTimeField("started", auto_now_add=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.RUNNING)
    stage = models.CharField(max_length=20, default="Starting")
    fights = models.BigIntegerField(default=0)
    planned = models.BigIntegerField(default=0)
    heard_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    summary = models.TextField("answer", blank=True)
    #: What its command prints with `--json`.
    result = models.JSONField(null=True)

    objects = ReportQuerySet.as_manager()

    class Meta:
        ordering = ("-pk",)
        constraints = [
            models.UniqueConstraint(name="one_report_runs", fields=["status"], condition=models.Q(status="running"))
        ]

    def __str__(self) -> str:
        if self.campaign:
            return f"Report {self.pk}: runs of the campaign {self.campaign}"
        if self.question != Question.BALANCE:
            return f"Report {self.pk}: {self.get_question_display().lower()}"
        cards = f"{SHAPES[self.ruleset].label} cards"
        return f"Report {self.pk}: {cards} changed in {self.release}" if self.release else f"Report {self.pk}: {cards}"
