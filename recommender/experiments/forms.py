"""What is asked to start an experiment, and to analyse one from files."""

from typing import Any

from django import forms

from recommender.candidates.lists import STRATEGIES
from recommender.engine.trials import Figures
from recommender.experiments import assigning, files, verdicts
from recommender.experiments.models import Arm, Experiment
from stylespace.core import limits
from stylespace.core.errors import Refused
from stylespace.core.tables.table import SPELLING_CHOICES, Spelling

UPLOAD_BYTES = 5 * 2**20  # It is read while the sender waits.
MEASURES = ("outcome", "short_days", "long_days")
ARMS = ("Control", "Second arm", "Third arm", "Fourth arm")


class StartForm(forms.ModelForm[Experiment]):
    share = forms.IntegerField(
        label="Share of members, in per cent",
        help_text="Leave some out if you want to run another experiment at the same time.",
        min_value=1,
        max_value=assigning.SLOTS,
    )

    class Meta:
        model = Experiment
        fields = ("name", *MEASURES)
        labels = {
            "outcome": "What counts as her value",
            "short_days": "Short term, in days",
            "long_days": "Long term, in days",
        }

    def __init__(self, **bound: Any) -> None:
        super().__init__(initial={"share": len(assigning.free_slots())}, **bound)
        for at in range(len(ARMS)):
            choices = [("", "None")] * bool(at) + [(name, name) for name in STRATEGIES]
            self.fields[f"strategy{at}"] = forms.ChoiceField(choices=choices, required=not at)
            self.fields[f"adventure{at}"] = forms.FloatField(
                min_value=0, max_value=1, step_size=0.05, required=False
            )
            for setting in ("strategy", "adventure"):
                self.fields[f"{setting}{at}"].widget.attrs["aria-label"] = f"{ARMS[at]}: {setting}"

    def arm_rows(self) -> list[tuple[str, forms.BoundField, forms.BoundField]]:
        return [
            (name, self[f"strategy{at}"], self[f"adventure{at}"]) for at, name in enumerate(ARMS)
        ]

    def start(self) -> Experiment:
        typed = self.cleaned_data
        arms = [Arm(typed[f"strategy{at}"], typed[f"adventure{at}"]) for at in range(len(ARMS))]
        if any(arm.adventure is not None and not arm.strategy for arm in arms):
            raise Refused("Choose a strategy for each arm that has an adventure.")
        chosen, measures = [a for a in arms if a.strategy], {key: typed[key] for key in MEASURES}
        return assigning.start(typed["name"], chosen, typed["share"], **measures)


def _column(label: str, advice: str, length: int = limits.NAME_CHARACTERS, **more: Any) -> Any:
    return forms.CharField(label=label, help_text=advice, max_length=length, **more)


def _spelling(name: str, label: str) -> forms.ChoiceField:
    choices = [("", "Tell from the files"), *SPELLING_CHOICES[name].items()]
    return forms.ChoiceField(label=label, choices=choices, required=False)


class FilesForm(forms.Form):
    history = forms.FileField(
        help_text="A row for each earlier member, with her metrics, controls and outcome."
    )
    experiment = forms.FileField(
        help_text="A row for each member in it, with “arm”, the same metrics and controls, and "
        "the outcome if it is known by now."
    )
    outcome = _column("Outcome column", "The long-term value, such as spent_in_a_year.")
    metrics = _column("Short-term metrics", "Column names, with commas between them.", 5_000)
    controls = _column("Controls", "Columns known before the split, if any.", 5_000, required=False)
    control_arm = _column("Control arm", "The arm that the others are compared with.")
    decimal = _spelling("decimal", "Decimal mark")
    encoding = _spelling("encoding", "Text encoding")
    skip_invalid = forms.BooleanField(label="Leave out rows with bad cells", required=False)

    def analyse(self) -> Figures:
        typed = self.cleaned_data
        uploads = typed["history"], typed["experiment"]
        if max(upload.size for upload in uploads) > UPLOAD_BYTES:
            raise Refused(
                f"A file is larger than {UPLOAD_BYTES >> 20} MB. Drop the columns that are not "
                "needed, or use the command `stylespace experiment`."
            )
        question = files.Question(
            typed["outcome"],
            files.column_names(typed["metrics"]),
            files.column_names(typed["controls"]),
            typed["control_arm"],
            typed["skip_invalid"],
            Spelling(decimal=typed["decimal"], encoding=typed["encoding"]),
        )
        history, experiment = (files.File(upload.name, upload.read()) for upload in uploads)
        report = files.analyse(history, experiment, question)
        return verdicts.judged(report, verdicts.tests_in(report))
