"""A comparison of learners as tables, a chart and JSON."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from galaxy_gui.core.data.cells import json_number, short_number
from galaxy_gui.core.i18n import mark, retranslated, tr, tr_n
from galaxy_gui.core.views import Axis, Column, Guide, Line, PlotView, Points, TableView
from galaxy_gui.core.views.tables import figure_text
from galaxy_gui.core.wording import sentences
from galaxy_gui.evaluation.experiment import VERDICTS, Experiment, Finding, Ranking
from galaxy_gui.evaluation.measures import MEASURES
from galaxy_gui.reports.measures import pricing_text

BETTER, WORSE = "▲", "▼"
_MARKS = {"win": f" {BETTER}", "loss": f" {WORSE}"}
_VERDICT_WORDS = {"win": mark("win"), "tie": mark("tie"), "loss": mark("loss")}


def score_grid(experiment: Experiment) -> TableView:
    """Data sets down, learners across, with the totals underneath: the table that goes into a paper."""
    measure, ranking = MEASURES[experiment.measure], experiment.ranking

    def cell(finding: Finding) -> str:
        if finding.failure:
            return tr("failed")
        if math.isnan(finding.mean):
            return figure_text(None)
        mean, deviation = (
            figure_text(value, measure.style).rstrip("%.") for value in (finding.mean, finding.deviation)
        )
        return f"{mean} ± {deviation}{_MARKS.get(finding.verdict or '', '')}"

    def column(place: int, name: str) -> Column:
        record = "/".join(map(str, experiment.record(place).values()))
        rank = figure_text(ranking.mean_ranks.get(name) if ranking else None, ".2f")
        totals = [tr("baseline") if place == experiment.baseline else record, rank]
        return Column(name, [*(cell(line[place]) for line in experiment.findings), *totals], is_text=True)

    names = Column(tr("Data set"), [*experiment.data_sets, tr("Wins/ties/losses"), tr("Mean rank")])
    if experiment.split is None:
        tests = tr(
            "Mean ± deviation over {repeats} × {folds} folds.", repeats=experiment.repeats, folds=experiment.folds
        )
    else:
        tests = tr_n(
            "Mean ± deviation over {n} split, with {share}% to train.",
            "Mean ± deviation over {n} splits, with {share}% to train.",
            experiment.repeats,
            share=short_number(experiment.split),
        )
    marks = tr(
        "{better} better and {worse} worse than {baseline}, by the corrected resampled t-test at {alpha}.",
        better=BETTER,
        worse=WORSE,
        baseline=experiment.learners[experiment.baseline],
        alpha=short_number(experiment.alpha),
    )
    caption = sentences(tests, marks, pricing_text(experiment.losses) if measure.needs_losses else "")
    return TableView(
        key="scores",
        title=tr(measure.title) + (" (%)" if measure.style.endswith("%") else ""),
        caption=caption,
        columns=(names, *(column(place, name) for place, name in enumerate(experiment.learners))),
        emphasised=(len(experiment.data_sets), len(experiment.data_sets) + 1),
    )


def details_table(experiment: Experiment) -> TableView:
    """A line a cell, in numbers that a spreadsheet can use."""
    findings, measure = [finding for line in experiment.findings for finding in line], MEASURES[experiment.measure]
    ranks = experiment.ranking.mean_ranks if experiment.ranking else {}

    def numbers(heading: str, read: Callable[[Finding], float], style: str = measure.style) -> Column:
        return Column(heading, np.array([read(finding) for finding in findings]), style)

    columns = [
        Column(tr("Data set"), [finding.data for finding in findings]),
        Column(tr("Learner"), [finding.learner for finding in findings]),
        Column(tr("Verdict"), [_verdict_text(experiment, finding) for finding in findings]),
        numbers(tr(measure.title), lambda finding: finding.mean),
        numbers(tr("Deviation"), lambda finding: finding.deviation),
        numbers(tr("Difference"), lambda finding: finding.test.difference if finding.test else math.nan),
        numbers("t", lambda finding: finding.test.t if finding.test else math.nan, ".2f"),
        numbers("p", lambda finding: finding.test.p if finding.test else math.nan, ".4f"),
        numbers(tr("Mean rank"), lambda finding: ranks.get(finding.learner, math.nan), ".2f"),
    ]
    if any(finding.failure for finding in findings):
        columns.append(Column(tr("Failure"), [finding.failure for finding in findings]))
    return TableView(key="tests", title=tr("Tests against the baseline"), columns=tuple(columns))


def rank_chart(experiment: Experiment, ranking: Ranking) -> PlotView:
    names, means = tuple(ranking.mean_ranks), np.array(list(ranking.mean_ranks.values()))
    reach, places = ranking.critical_difference / 2, np.arange(len(names), dtype=float)
    spans = (
        Line(
            x=np.array([mean - reach, mean + reach]), y=np.array([place, place]), colour=experiment.learners.index(name)
        )
        for name, mean, place in zip(names, means, places, strict=True)
    )
    points = (
        Points(x=means[[place]], y=places[[place]], colour=experiment.learners.index(name), prominent=True)
        for place, name in enumerate(names)
    )
    labels = tuple(f"{name} ({mean:.2f})" for name, mean in ranking.mean_ranks.items())
    return PlotView(
        key="ranks",
        title=tr("Mean ranks and the critical difference"),
        caption=ranking_text(experiment, ranking) + " " + tr("Learners differ if their bars do not overlap."),
        x=Axis(tr("Mean rank by {measure} (1 is best)", measure=tr(MEASURES[experiment.measure].title))),
        y=Axis(tr("Learner"), labels=labels, inverted=True),
        layers=(Guide(x=means[0] + reach, name=tr("End of the best learner's bar")), *spans, *points),
    )


def ranking_text(experiment: Experiment, ranking: Ranking) -> str:
    text = tr_n(
        "Over {n} data set, Nemenyi's critical difference at {alpha} is {difference}; Friedman's test gives p = {p}.",
        "Over {n} data sets, Nemenyi's critical difference at {alpha} is {difference}; Friedman's test gives p = {p}.",
        ranking.data_sets,
        alpha=short_number(experiment.alpha),
        difference=f"{ranking.critical_difference:.2f}",
        p=f"{ranking.friedman_p:.2g}",
    )
    if ranking.data_sets < len(experiment.data_sets):
        text += " " + tr("Data sets on which a learner has no score are not ranked.")
    return text


def experiment_dict(experiment: Experiment) -> dict[str, Any]:
    ranking = experiment.ranking
    summary = [
        {
            "learner": name,
            **dict(zip(("wins", "ties", "losses"), map(experiment.record(place).get, VERDICTS), strict=True)),
            "mean_rank": ranking and ranking.mean_ranks.get(name),
        }
        for place, name in enumerate(experiment.learners)
    ]
    return {
        "measure": experiment.measure,
        "folds": experiment.folds,
        "split": experiment.split,
        "repeats": experiment.repeats,
        "alpha": experiment.alpha,
        "data_sets": list(experiment.data_sets),
        "learners": list(experiment.learners),
        "baseline": experiment.learners[experiment.baseline],
        "cells": [_finding_dict(finding) for line in experiment.findings for finding in line],
        "summary": summary,
        "critical_difference": ranking and ranking.critical_difference,
        "friedman_p": ranking and ranking.friedman_p,
    }


def _finding_dict(finding: Finding) -> dict[str, Any]:
    test = finding.test
    return {
        "data": finding.data,
        "learner": finding.learner,
        "mean": json_number(finding.mean),
        "deviation": json_number(finding.deviation),
        "t": test and json_number(test.t),
        "p": test and test.p,
        "verdict": finding.verdict,
        "error": retranslated(finding.failure) or None,
        "scores": [json_number(value) for value in finding.scores],
    }


def _verdict_text(experiment: Experiment, finding: Finding) -> str:
    if finding.verdict is not None:
        return tr(_VERDICT_WORDS[finding.verdict])
    if finding.failure:
        return tr("failed")
    return tr("baseline") if finding.learner == experiment.learners[experiment.baseline] else ""
