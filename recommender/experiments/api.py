"""Experiments, their members and their reports."""

from typing import Any

from django.db.models import F
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from recommender.candidates.lists import STRATEGIES
from recommender.experiments import assigning, reporting
from recommender.experiments.forms import ARMS, MEASURES, FilesForm
from recommender.experiments.models import Arm, Experiment
from stylespace.core.api.routing import ADMINS, STYLISTS, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, model_shape, name, shape
from stylespace.core.jobs.asking import want

ArmShape = shape(
    "ExperimentArm",
    strategy=s.ChoiceField(STRATEGIES),
    adventure=s.FloatField(min_value=0, max_value=1, allow_null=True, default=None),
)
Design = model_shape(
    "ExperimentDesign",
    Experiment,
    " ".join(("name", *MEASURES)),
    arms=s.ListField(child=ArmShape(), max_length=len(ARMS), help_text="The control first."),
    share=s.IntegerField(min_value=1, max_value=assigning.SLOTS, default=assigning.SLOTS),
)
Row = model_shape(
    "Experiment",
    Experiment,
    " ".join(("id name started_at ended_at reported_at", *MEASURES)),
    arms=ArmShape(many=True),
    share=s.IntegerField(help_text="Per cent of members."),
)
Assigned = shape(
    "ExperimentMember",
    member=s.CharField(source="code"),
    arm=s.IntegerField(help_text="A place in `arms`, from 0."),
    at=s.DateTimeField(),
)
Estimate = shape(
    "ExperimentEstimate", **{k: s.FloatField() for k in ("value", "standard_error", "low", "high")}
)
Size = shape("ExperimentArmSize", name=s.CharField(), members=s.IntegerField())
Metric = shape(
    "ExperimentMetric",
    metric=s.CharField(),
    arm=s.CharField(),
    mean=Estimate(),
    effect=Estimate(allow_null=True),
)
Effect = shape("ExperimentEffect", arm=s.CharField(), members=s.IntegerField(), expected=Estimate())
BackTest = shape(
    "ExperimentBackTest",
    experiment=s.CharField(default=""),
    arm=s.CharField(),
    members=s.IntegerField(),
    predicted=Estimate(),
    observed=Estimate(),
    verdict=s.CharField(help_text="passed, failed or unclear."),
)
Report = shape(
    "ExperimentReport",
    failures=s.ListField(child=s.CharField(), help_text="Outcomes that contradict the index."),
    validated=s.BooleanField(),
    why=s.CharField(),
    outcome=s.CharField(),
    effects=Effect(many=True),
    obstacle=s.CharField(help_text="Why there are no effects, if there are none."),
    arms=Size(many=True),
    uneven=s.BooleanField(),
    metrics=Metric(many=True),
    back_tests=BackTest(many=True),
    notes=s.ListField(child=s.CharField()),
)


@endpoint(STYLISTS, lists=Row)
def experiments(call: Call) -> Any:
    return Experiment.objects.defer("report")


@endpoint(ADMINS, takes=Design, gives=Row, status=201)
def start(call: Call) -> Experiment:
    """Splits a share of the members between the arms, at once."""
    return assigning.start(**call.typed | {"arms": [Arm(**arm) for arm in call.typed["arms"]]})


@endpoint(STYLISTS, gives=Row)
def experiment(call: Call, pk: int) -> Experiment:
    return get_object_or_404(Experiment, pk=pk)


@endpoint(ADMINS, gives=Row)
def end(call: Call, pk: int) -> Experiment:
    """Its members go back to the usual lists. Their outcomes go on being counted."""
    return assigning.end(get_object_or_404(Experiment, pk=pk))


@endpoint(
    STYLISTS, takes=shape("ExperimentMemberQuery", member=name(required=False)), lists=Assigned
)
def members(call: Call, pk: int) -> Any:
    own = get_object_or_404(Experiment, pk=pk).assignments.order_by("member")
    if code := call.typed.get("member"):
        own = own.filter(member__code=code)
    return own.values("arm", "at", code=F("member__code"))


@endpoint(STYLISTS, gives=Report)
def report(call: Call, pk: int) -> Any:
    """As of the experiment's `reported_at`. Intervals are 95%, and effects are arm less control."""
    return reporting.judged(get_object_or_404(Experiment, pk=pk))


@endpoint(STYLISTS)
def update(call: Call, pk: int) -> None:
    """Has the report worked out again, in the background."""
    get_object_or_404(Experiment, pk=pk)
    want(assigning.REPORTS)


@endpoint(STYLISTS, takes=form_shape("ExperimentFiles", FilesForm), gives=Report)
def analyse(call: Call) -> Any:
    """The report on an experiment that was run elsewhere. Nothing is stored."""
    return checked(FilesForm, call.typed).analyse()
