"""The report on one model: its fit, its validation, its findings and their fixes."""

import textwrap
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from linref._core.formatting import format_table
from linref._core.worked_solution import MAX_ROWS as MAX_WORKED_ROWS
from linref.analysis import script
from linref.analysis.checks import Finding, check_model
from linref.analysis.cross_validation import Validation, cross_validate_design
from linref.analysis.design import Design
from linref.analysis.fixes import Fix
from linref.analysis.model import Coefficient, Model, fit_model
from linref.analysis.prediction import Prediction, predict_row
from linref.analysis.sentences import format_equation, list_shown_weights
from linref.analysis.wording import format_count, format_p, format_value
from linref.classification import auc
from linref.line import fit_line
from linref.metrics import r2

WIDTH = 72
ROUNDING_ERROR = 1e-9  # an error this much smaller than the baseline's is shown as 0


class Measure(NamedTuple):
    """A figure of merit as text, and what it means."""

    label: str
    value: str
    meaning: str


class Report:
    """A fit and its diagnosis. Print it for a summary.

    Attributes:
        row_count: The number of rows used.
        findings: What the checks found.
        validation: The cross-validated error, or None if there is no fit or too few rows.
    """

    def __init__(self, design: Design, on_stage: Callable[[str], object] = str) -> None:
        self.design = design
        self.row_count: int = len(design.y)
        on_stage("Fitting")
        self.model = Model(design) if design.penalty else fit_model(design)
        unpenalised = self.model
        if design.penalty:
            fixes = [fix for fix in design.fixes if fix.kind != "penalty"]
            unpenalised = fit_model(Design(design.selection, fixes))
        self._coefficients = self.model.coefficients if self.model else {}
        on_stage("Checking the model")
        self.findings: list[Finding] = check_model(design, unpenalised)
        on_stage("Cross-validating")
        self.validation: Validation | None = cross_validate_design(design) if self.model else None

    @property
    def coefficients(self) -> dict[str, Coefficient]:
        """By name: "intercept", "area", "city[Pune]". Raises ValueError if no fit exists."""
        self._get_model()
        return self._coefficients

    @property
    def r2(self) -> float:
        """R² on the fitted rows. Raises ValueError for a classifier."""
        if self.design.is_classifier:
            raise ValueError("R² needs a numeric target. Use auc.")
        return r2(self.design.y, self._get_model().scores)

    @property
    def auc(self) -> float:
        """The AUC on the fitted rows. Raises ValueError unless the target has two values."""
        if not self.design.is_classifier:
            raise ValueError("AUC needs a two-valued target. Use r2.")
        return auc(self.design.y, self._get_model().scores)

    @cached_property
    def notes(self) -> list[str]:
        """How the table was read: dropped rows, reference levels and the positive class."""
        design = self.design
        notes = list(design.selection.notes)
        notes += [f"Excluded row {fix.value:.0f}." for fix in design.list_fixes("exclude")]
        if design.is_classifier:
            negative, positive = design.selection.classes
            notes.append(f"The positive class is {positive}, against {negative}.")
        for name in design.factors:
            if levels := design.list_levels(name):
                notes.append(f"{name} is categorical, and its reference level is {levels[0]}.")
        if design.penalty:
            notes.append("A penalty shrinks the weights, so they have no intervals or p-values.")
        elif self.model and self.model.is_exact:
            notes.append("The fit is exact, so there is no noise from which to compute intervals.")
        elif design.is_robust:
            notes.append("The standard errors are robust (HC3).")
        if self.validation and (count := self.validation.penalised_fold_count):
            notes.append(f"{format_count(count, 'fold')} had no unique fit, and used a penalty.")
        return notes

    @property
    def working(self) -> str:
        """The by-hand solution for a line through up to 30 rows, and otherwise ""."""
        design = self.design
        is_line = len(design.terms) == 1 and not (design.is_classifier or design.penalty)
        if is_line and self.row_count <= MAX_WORKED_ROWS:
            with suppress(ValueError):  # x is too nearly constant for the by-hand formula
                line = fit_line(design.X[:, 0], design.y)
                return f"Feature x: {design.names[0]}\nTarget y: {design.response.name}\n\n{line!r}"
        return ""

    @property
    def code(self) -> str:
        """A script that reproduces the fit. Past a few rows it reads `export_rows()`, saved."""
        return script.write_script(self.design)

    def export_rows(self) -> str:
        """The fitted rows as JSON, to save as linref-data.json beside `code`."""
        return script.export_rows(self.design)

    def predict(self, row: Mapping[str, object]) -> Prediction:
        """Predict one new row, given as a value for each feature."""
        return predict_row(self._get_model(), row)

    def compare_fix(self, fix: Fix) -> tuple[float | None, float | None]:
        """The cross-validated error before and after a fix, on the same rows and folds.

        Raises ValueError if the fix cannot be applied.
        """
        design = self.design.add_fix(fix)
        if fix.kind == "robust":
            self._get_model().check_robust_errors()
            after = self.validation
        else:
            after = cross_validate_design(design)
        if after is None or self.validation is None:
            return None, after.error if after else None
        return self.validation.compute_error_on(after.row_numbers), after.error

    def _get_model(self) -> Model:
        if self.model is None:
            raise ValueError(f"{self.findings[0].title}. {self.findings[0].evidence}")
        return self.model

    def __repr__(self) -> str:
        def wrap(text: str, indent: str = "  ") -> str:
            return textwrap.fill(text, WIDTH, initial_indent=indent, subsequent_indent=indent)

        lines = [format_heading(self), *map(wrap, self.notes)]
        if self.model:
            lines += ["", wrap(" ".join(format_equation(self.model))), ""]
            lines += [format_table(tabulate_coefficients(self.model), labelled=True), ""]
            lines += [f"  {measure.label}: {measure.value}" for measure in list_measures(self)]
        for finding in self.findings:
            lines += ["", wrap(finding.title, ""), wrap(finding.evidence)]
            lines += [f"  Try: {fix}" for fix in finding.fixes]
        return "\n".join(lines if self.findings else [*lines, "", "The checks found nothing."])


def format_heading(report: Report) -> str:
    """'Linear regression of price on 5 rows'."""
    family = "Logistic" if report.design.is_classifier else "Linear"
    rows = format_count(report.row_count, "row")
    return f"{family} regression of {report.design.response.name}, on {rows}"


def tabulate_coefficients(model: Model) -> list[list[str]]:
    """A header, and a row of text for each coefficient."""
    rows = [["", "coefficient"] + ["std error", "95% interval", "p"] * model.has_inference]
    for (name, c), weight in zip(
        model.coefficients.items(), list_shown_weights(model), strict=True
    ):
        rows.append([name, format_value(weight)])
        if not (c.stderr is None or c.low is None or c.high is None or c.p is None):
            interval = f"{format_value(c.low)} to {format_value(c.high)}"
            rows[-1] += [format_value(c.stderr), interval, format_p(c.p, "")]
    return rows


def list_measures(report: Report) -> Iterator[Measure]:
    """R² or AUC, then the cross-validated errors of the model and of the baseline."""
    design, validation = report.design, report.validation
    if design.is_classifier:
        meaning = "How often a positive row outscores a negative one, on the fitted rows."
        yield Measure("AUC", f"{report.auc:.3f}", meaning)
    else:
        meaning = f"The share of the variance of {design.response.name} that the fit explains."
        yield Measure("R²", f"{max(report.r2, 0):.3f}", meaning)
    if validation:
        is_sample = len(validation.y) < report.row_count
        sample = f" of {len(validation.y):,} sampled rows" * is_sample
        meaning = f"The error on rows that the fit did not see, over {validation.fold_count} folds"
        error = validation.error * (validation.error > ROUNDING_ERROR * validation.baseline_error)
        yield Measure(
            f"Cross-validated {validation.measure}", format_value(error), f"{meaning}{sample}."
        )
        guess = "the positive rate" if design.is_classifier else "the mean"
        verdict = "beats" if validation.error < validation.baseline_error else "does not beat"
        meaning = f"The error of always predicting {guess}. The model {verdict} it."
        yield Measure(
            f"Baseline {validation.measure}", format_value(validation.baseline_error), meaning
        )
