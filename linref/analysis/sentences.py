"""A fitted model in words: its equation, and what each coefficient means."""

import math

import numpy as np

from linref.analysis.design import INTERCEPT, Design, Term
from linref.analysis.model import Model
from linref.analysis.wording import format_list, format_value
from linref.logistic import sigmoid

MAX_EXPONENT = 700
ROUNDING_ERROR = 1e-12  # a term this much smaller than the largest score is shown as 0
EQUATION_DIGITS = 5


def list_shown_weights(model: Model) -> list[float]:
    """The intercept and the weights, with rounding error shown as 0."""
    weights, sizes = model.estimator.weights, np.append(1, np.abs(model.design.X).max(axis=0))
    is_zero = np.abs(weights) * sizes <= ROUNDING_ERROR * np.abs(model.design.y).max()
    return np.where(is_zero, 0, weights).tolist()


def format_equation(model: Model) -> list[str]:
    """The equation, in the pieces between which a line may break."""
    design, (intercept, *weights) = model.design, list_shown_weights(model)
    outcome = f"predicted {design.response.name}"
    if design.is_classifier:
        outcome = f"log-odds({_describe_event(design)})"
    return [f"{outcome} =", format_value(intercept, EQUATION_DIGITS)] + [
        f"{'−' if w < 0 else '+'} {format_value(abs(w), EQUATION_DIGITS)} × {name}"
        for name, w in zip(design.names, weights, strict=True)
    ]


def describe_coefficients(model: Model) -> dict[str, str]:
    """A sentence for each coefficient, by name."""
    design, (intercept, *weights) = model.design, list_shown_weights(model)
    sentences = {INTERCEPT: _describe_intercept(design, intercept)}
    for name, term, weight in zip(design.names, design.terms, weights, strict=True):
        sentences[name] = _describe_weight(design, term, weight)
        low, high = model.coefficients[name].low, model.coefficients[name].high
        if low is not None and high is not None and low < 0 < high:
            sentences[name] += " The interval includes 0, so the sign is uncertain."
    return sentences


def _describe_event(design: Design) -> str:
    return f"{design.response.column} = {design.selection.classes[1]}"


def _exponentiate(value: float) -> float:
    return math.exp(min(value, MAX_EXPONENT))


def _describe_reference(design: Design, name: str) -> str:
    """The value at which a feature's own terms are all 0."""
    levels = design.list_levels(name)
    return f"{name} is {levels[0] if levels else int(name in design.logged)}"


def _describe_intercept(design: Design, intercept: float) -> str:
    conditions = format_list([_describe_reference(design, name) for name in design.factors])
    if design.is_classifier:
        result = f"the probability that {_describe_event(design)} is {sigmoid(intercept):.1%}"
    else:
        value = _exponentiate(intercept) if design.response.is_log else intercept
        result = f"the predicted {design.response.column} is {format_value(value)}"
    columns = (design.evaluate_term((f[0],)) for f in design.factors.values() if f)
    is_outside = any(column.min() > 0 or column.max() < 0 for column in columns)
    return f"When {conditions}, {result}." + " That is outside the data." * is_outside


def _describe_weight(design: Design, term: Term, weight: float) -> str:
    first, last = term[0], term[-1]
    if len(term) > 2:
        return f"Lets the curve in {first.name} bend a second time."
    if len(term) == 2 and first == last:
        change = f"{'rises' if weight > 0 else 'falls'} by {format_value(abs(2 * weight))}"
        return f"Bends the line: each extra unit of {first.name}, its slope {change}."
    if len(term) == 2:
        first, last = (last, first) if first.level is not None else (first, last)
        condition = f"With each extra unit of {last.name}"
        if last.level is not None:
            condition = f"Where {last.column} is {last.level}"
        change = f"{format_value(abs(weight))} {'higher' if weight > 0 else 'lower'}"
        return f"{condition}, the weight of {first.name} is {change}."

    subject = f"For each extra unit of {first.column}"
    if first.level is not None:
        reference_level = design.list_levels(first.column)[0]
        subject = f"Where {first.column} is {first.level} rather than {reference_level}"
    elif first.is_log:
        subject, weight = f"For each doubling of {first.column}", weight * math.log(2)
    if (first, first) in design.terms:
        return (
            f"The slope where {first.name} is 0. It changes with {first.name}, through the square."
        )
    partners = {f.column: None for t in design.terms if first in t for f in t if f != first}
    if partners:
        subject += f", when {format_list([_describe_reference(design, n) for n in partners])}"
    fixed = ", with the other features held fixed" * (len(design.factors) > 1 + len(partners))
    if design.is_classifier:
        ratio = format_value(_exponentiate(weight))
        return (
            f"{subject}, the odds that {_describe_event(design)} are multiplied by {ratio}{fixed}."
        )
    size = format_value(abs(weight))
    if design.response.is_log:
        size = f"{format_value(100 * abs(_exponentiate(weight) - 1), 3)}%"
    direction = "lower" if weight < 0 else "higher"
    return f"{subject}, the predicted {design.response.column} is {size} {direction}{fixed}."
