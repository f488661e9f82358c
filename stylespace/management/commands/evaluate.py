"""`stylespace evaluate`."""

from typing import Any

from recommender.candidates import evaluation
from recommender.space import jobs, stages
from stylespace.core.jobs.running import finish_owed
from stylespace.core.tables.writing import csv_lines
from stylespace.management.base import ShopCommand


class Command(ShopCommand):
    help = "Back-test every strategy on this shop's own history, and write the figures as CSV."

    def handle(self, *args: Any, **options: Any) -> None:
        evaluation.ask_again()
        finish_owed(self.say, only=jobs.FOR_LISTS)
        report = stages.figures(jobs.BACKTEST)
        self.write_csv(csv_lines(evaluation.HEADER, evaluation.rows(report)))
        why = "it won the back-test" if report["decided"] else "there is too little history to tell"
        self.say(f"“auto” uses {report['auto']}: {why}.")
