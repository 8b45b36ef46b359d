"""From chosen columns and fixes to the design matrix: its rows, its terms and its target."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from linref._core.types import Array, IndexArray
from linref.analysis.columns import Column, Dataset
from linref.analysis.fixes import Fix
from linref.analysis.numbers import NumberScanner
from linref.analysis.table import normalise_text
from linref.analysis.wording import format_count, format_list, quote_text

MAX_TERMS = 200
MAX_DESIGN_CELLS = 10_000_000
INTERCEPT = "intercept"
SUPERSCRIPTS = {2: "²", 3: "³"}


class Factor(NamedTuple):
    """A column, its log, or the dummy for one of its categories."""

    column: str
    is_log: bool = False
    level: str | None = None

    @property
    def name(self) -> str:
        if self.level is not None:
            return f"{self.column}[{self.level}]"
        return f"ln({self.column})" if self.is_log else self.column


type Term = tuple[Factor, ...]  # the product of its factors


def name_term(term: Term) -> str:
    """'area', 'area²' or 'area × city[Pune]'."""
    powers = Counter(term).items()
    return " × ".join(factor.name + SUPERSCRIPTS.get(power, "") for factor, power in powers)


@dataclass(frozen=True, eq=False)
class Selection:
    """The chosen columns, on the rows that have no gap in them.

    For a classifier, `classes` is the negative and the positive label, and the target is 0 or 1.
    """

    dataset: Dataset
    target: Column
    features: dict[str, Column]
    classes: tuple[str, ...]
    row_numbers: IndexArray
    notes: tuple[str, ...]


def select_columns(
    dataset: Dataset,
    target: str,
    features: Sequence[str] | None,
    positive: object = None,
    categorical: Sequence[str] = (),
) -> Selection:
    """Check the choice of columns, and drop the rows with gaps."""
    outcome = dataset.get_column(target)
    notes = list(dataset.notes)
    if features is None:
        chosen = [column for column in dataset.columns.values() if column is not outcome]
    else:
        names = [features] if isinstance(features, str) else features
        chosen = list(dict.fromkeys(map(dataset.get_column, names)))
    if outcome in chosen:
        raise ValueError(f"{quote_text(outcome.name)} cannot be both the target and a feature.")
    for column in [outcome, *chosen]:
        if not column.values.size or (column.problem and features is None and column in chosen):
            advice = "" if column is outcome else " To leave it out, choose the features."
            raise ValueError(column.problem + advice)
    for column in [column for column in chosen if np.isnan(column.values).all()]:
        notes.append(f"Left out {column.name}, which is empty.")
        chosen.remove(column)
    coded = list(map(dataset.get_column, categorical))
    chosen = [column.to_categories() if column in coded else column for column in chosen]

    gaps = {column.name: np.isnan(column.values) for column in [outcome, *chosen]}
    is_kept = ~np.any(list(gaps.values()), axis=0)
    if not is_kept.all():
        counts = format_list(
            [f"{gap.sum():,} in {name}" for name, gap in gaps.items() if gap.any()]
        )
        dropped = dataset.row_numbers[~is_kept].tolist()
        if not is_kept.any():
            raise ValueError(f"Every row has a gap: {counts}. Choose other columns.")
        notes.append(
            f"Dropped {format_count(len(dropped), 'row')} with gaps ({counts}): "
            f"row{'s' * (len(dropped) > 1)} {format_list(dropped)}."
        )
    outcome, *chosen = (replace(c, values=c.values[is_kept]) for c in [outcome, *chosen])
    outcome, classes = _encode_target(outcome, positive)
    varying = {column.name: column for column in chosen if np.ptp(column.values)}
    notes += [f"Left out {c.name}, which is constant." for c in chosen if c.name not in varying]
    notes += [
        f"{column.name} is in percentage points: 12% is read as 12."
        for column in [outcome, *varying.values()]
        if column.unit == "%"
    ]
    if not varying:
        raise ValueError("Choose at least one feature whose values vary.")
    return Selection(dataset, outcome, varying, classes, dataset.row_numbers[is_kept], tuple(notes))


def _encode_target(column: Column, positive: object) -> tuple[Column, tuple[str, ...]]:
    distinct, name = column.list_distinct(), quote_text(column.name)
    labels = [column.format_value(value) for value in distinct[: 2 + len(column.levels)]]
    if len(distinct) == 1:
        raise ValueError(f"The target {name} is {labels[0]} in every row, so nothing is to be fit.")
    if len(distinct) > 2 and column.levels:
        raise ValueError(
            f"The target {name} has {len(labels)} categories: {format_list(labels)}. "
            "Choose a column of numbers, or one with two values."
        )
    if len(distinct) > 2 or (len(column.values) == 2 and not column.levels):
        if positive is not None:
            raise ValueError(f"positive needs a two-valued target, but {name} is a quantity.")
        return column, ()
    keys = list(map(normalise_text, labels))
    key = keys[1] if positive is None else normalise_text(str(positive))
    if not column.levels and positive is not None:
        number = NumberScanner([str(int(positive)) if isinstance(positive, bool) else key])
        key = column.format_value(number.parse_values(".")[0])
    if key not in keys:
        raise ValueError(f"positive must be {' or '.join(labels)}, but it is {positive!r}.")
    index = keys.index(key)
    classes = labels[1 - index], labels[index]
    return Column(column.name, (column.values == distinct[index]).astype(float), classes), classes


class Design:
    """A selection with fixes applied. `values` holds each chosen column on the rows that remain."""

    def __init__(self, selection: Selection, fixes: Sequence[Fix] = ()) -> None:
        self.selection = selection
        self.fixes = tuple(dict.fromkeys(map(self._resolve_names, fixes)))
        self.is_classifier = bool(selection.classes)
        self.is_robust = bool(self.list_fixes("robust"))
        self.penalty = max((fix.value for fix in self.list_fixes("penalty")), default=0.0)
        if self.is_robust and self.is_classifier:
            raise ValueError("Robust standard errors need a numeric target.")
        excluded = [fix.value for fix in self.list_fixes("exclude")]
        if unknown := set(excluded).difference(selection.row_numbers if excluded else ()):
            raise ValueError(f"Row {unknown.pop():g} cannot be excluded: it is not in the fit.")
        self.is_kept = ~np.isin(selection.row_numbers, excluded)
        self.row_numbers = selection.row_numbers[self.is_kept]
        columns = [selection.target, *selection.features.values()]
        self.values = {column.name: column.values[self.is_kept] for column in columns}
        self.logged = {name for fix in self.list_fixes("log") for name in fix.columns}
        for name in sorted(self.logged):
            if (lowest := self.values[name].min()) <= 0:
                raise ValueError(f"A log needs values above 0, but {name} has {lowest:g}.")
        self.response = Factor(selection.target.name, selection.target.name in self.logged)
        self.y = self.evaluate_term((self.response,))
        self.factors = {name: self._list_factors(name) for name in selection.features}
        terms = list(dict.fromkeys(self._list_terms()))
        _check_design_size(len(self.y), len(terms))
        self.terms = [term for term in terms if np.ptp(self.evaluate_term(term))]
        self.names = list(map(name_term, self.terms))
        if not self.terms or not np.ptp(self.y):
            raise ValueError("Without the excluded rows, the target or every feature is constant.")
        if repeated := [n for n, count in Counter([INTERCEPT, *self.names]).items() if count > 1]:
            raise ValueError(f"Two coefficients would be named {repeated[0]!r}. Rename the column.")

    @cached_property
    def X(self) -> Array:
        """One column for each term."""
        return self.evaluate_terms(self.values)

    def add_fix(self, fix: Fix) -> Design:
        """The design with one more fix."""
        return Design(self.selection, (*self.fixes, fix))

    def list_fixes(self, kind: str) -> list[Fix]:
        """The applied fixes of one kind."""
        return [fix for fix in self.fixes if fix.kind == kind]

    def list_levels(self, name: str) -> list[str]:
        """A feature's categories, the reference level first. A numeric feature has none."""
        levels = self.selection.features[name].levels
        return [levels[int(code)] for code in np.unique(self.values[name])] if levels else []

    def evaluate_terms(self, values: Mapping[str, Array]) -> Array:
        """The design matrix for rows given by column."""
        return np.column_stack([self.evaluate_term(term, values) for term in self.terms])

    def evaluate_term(self, term: Term, values: Mapping[str, Array] | None = None) -> Array:
        """One column of the design matrix, by default on the fitted rows."""
        result: Array = np.ones(1)
        for name, is_log, level in term:
            column = (values or self.values)[name]
            if level is not None:
                column = 1.0 * (column == self.selection.features[name].levels.index(level))
            result = result * (np.log(column) if is_log else column)
        return result

    def _resolve_names(self, fix: Fix) -> Fix:
        selection = self.selection
        names = tuple(selection.dataset.get_column(name).name for name in fix.columns)
        for name in names:
            is_target = fix.kind == "log" and name == selection.target.name
            column = selection.target if is_target else selection.features.get(name)
            if column is None or (column.levels and fix.kind != "product"):
                raise ValueError(f"{fix}: {quote_text(name)} is not a numeric feature of the fit.")
        return replace(fix, columns=names)

    def _list_factors(self, name: str) -> list[Factor]:
        if levels := self.list_levels(name):
            return [Factor(name, level=level) for level in levels[1:]]
        return [Factor(name, name in self.logged)]

    def _list_terms(self) -> Iterator[Term]:
        for factors in self.factors.values():
            yield from ((factor,) for factor in factors)
        for fix in self.fixes:
            if fix.kind in ("square", "cube"):
                yield tuple(self.factors[fix.columns[0]]) * 2
            if fix.kind == "cube":
                yield tuple(self.factors[fix.columns[0]]) * 3
            if fix.kind == "product":
                yield from product(*(self.factors[name] for name in fix.columns))


def _check_design_size(row_count: int, term_count: int) -> None:
    if term_count > MAX_TERMS or row_count * term_count > MAX_DESIGN_CELLS:
        raise ValueError(
            f"The model has {row_count:,} rows and {term_count:,} features, counting each dummy. "
            f"The limits are {MAX_TERMS} features, and {MAX_DESIGN_CELLS:,} for rows × features."
        )
