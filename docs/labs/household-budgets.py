# %% [markdown]
# # Lab: household budgets
#
# How much more do better-off families spend on food? The obvious fit gives a precise answer, and
# the precision is false. This lab finds out why, using
# [residual plots](../chapters/residuals.md#residual-plots),
# [robust standard errors](../chapters/diagnostics.md#robust) and
# [logs](../chapters/reading-coefficients.md#logs).
#
# To run it yourself you need Python 3.15 or later. From this lab's web page, save
# [the notebook](household-budgets.ipynb) and [the linref package](linref-0.1.0-py3-none-any.whl)
# in one directory, keeping their names. Then open a terminal in that directory and run:
#
# ```sh
# python3 -m venv .venv
# source .venv/bin/activate
# pip install "./linref-0.1.0-py3-none-any.whl[labs]" jupyterlab
# jupyter lab household-budgets.ipynb
# ```
#
# In Windows Command Prompt, the first two lines are `py -m venv .venv` and
# `.venv\Scripts\activate`. Install linref only from this file: the package of that name on PyPI
# is another project.

# %%
import matplotlib.pyplot as plt
import numpy as np
from statsmodels.datasets import engel

import linref
from linref import diagnostics, inference
from linref.plots.style import GREEN, GREY, RED, SETTINGS

plt.rcParams.update(SETTINGS)
data = engel.load_pandas().data
income = data["income"].to_numpy()
food = data["foodexp"].to_numpy()

# %% [markdown]
# The data are the yearly income and food spending, in francs, of {{ 235 = len(food) }}
# working-class Belgian households, from Ernst Engel's study of {{ 1857 }}. They were used by
# Koenker and Bassett ({{ 1982 }}), and come in the public domain with statsmodels.
#
# ## Ordinary least squares { #first-fit }

# %% figure="Food spending against income, with a rising line. The points spread out as income grows, and one very rich household lies far below the line."
fit = linref.fit_linear({"income": income}, food)
usual = inference.t_test(income, food)
confidence = 0.95
print(fit)

income_limits = np.array([income.min(), income.max()])
plt.plot(income, food, "o", markersize=2.5)
plt.plot(income_limits, fit.predict(income_limits), color=RED)
plt.gca().set(xlabel="income (francs)", ylabel="food (francs)")
plt.show()

# %% [markdown]
# Most households are crowded into the bottom left.
#
# The slope is {{ 0.4852 = fit.coef[0] }}: a household with one franc more income spends about
# {{ half = round(fit.coef[0], 1) }} a franc more on food. Its standard error is
# {{ 0.0144 = fit.stderr[0] }}, which makes the {{ 95% = confidence }} confidence interval
# {{ 0.457 = usual.interval(confidence).low[0] }} to
# {{ 0.513 = usual.interval(confidence).high[0] }}. With an $R^2$ of {{ 0.83 = fit.r2 }}, it is
# tempting to stop here.
#
# ## Heteroscedasticity in the residuals { #fan }

# %% figure="Residuals against fitted values. They form a fan that opens to the right."
rank = income.argsort(kind="stable").argsort()
third = 3 * rank // len(rank)  # 0 is the poorest third
residual_sds = [fit.residuals[third == t].std() for t in range(3)]

plt.axhline(0, color=GREY, linewidth=1)
plt.plot(fit.predictions, fit.residuals, "o", markersize=2.5, color=GREEN)
plt.gca().set(xlabel="fitted value", ylabel="residual")
plt.show()

# %% [markdown]
# A fan, the sign of heteroscedasticity: the richer the household, the more the residuals vary.
#
# The residuals have a standard deviation of {{ 48 = residual_sds[0] }} francs among the poorest
# third, and {{ 171 = residual_sds[2] }} among the richest. The usual standard error assumes
# homoscedasticity, one variance for all. Worse, the richest lie furthest from the mean income, so
# they have the most leverage. The robust (HC3) standard error lets each household have its own
# variance.

# %%
robust = inference.t_test(income, food, robust=True)
print(f"usual  {usual.stderr[0]:.4f}")
print(f"robust {robust.stderr[0]:.4f}")

# %% tags=["hide"]
assert residual_sds[0] < residual_sds[1] < residual_sds[2]
assert robust.coef[0] == usual.coef[0] and robust.stderr[0] > 3 * usual.stderr[0]
assert np.mean(income < income.max() / 3) > 0.9 and abs(fit.coef[0] - 1 / 2) < 0.05
assert np.all(third[diagnostics.leverage(income).argsort()[-10:]] == 2)

# %% [markdown]
# The slope has not moved, but its standard error is {{ 0.0664 = robust.stderr[0] }}, which is
# {{ 4.6 = robust.stderr[0] / usual.stderr[0] }} times what we were about to report. The interval
# becomes {{ 0.35 = robust.interval().low[0] }} to {{ 0.62 = robust.interval().high[0] }}.
#
# ## An influential household { #influence }
#
# So large a jump suggests that a few rows are highly influential.
# [Cook's distance](../chapters/diagnostics.md#leverage) measures how far the predictions move when
# each row is dropped.

# %%
cook = diagnostics.cooks_distance(income, food)
print("largest three:", np.sort(cook)[-3:].round(2))

keep = cook < cook.max()
refit = inference.t_test(income[keep], food[keep], robust=True)
print(f"slope without the largest: {refit.coef[0]:.3f}")

# %% tags=["hide"]
assert cook.argmax() == income.argmax() and fit.residuals[cook.argmax()] < 0
assert refit.coef[0] > usual.interval().high[0]
usual_refit = inference.t_test(income[keep], food[keep])
assert refit.stderr[0] > 2 * usual_refit.stderr[0]

# %% [markdown]
# The richest household earns {{ 4,958 = income.max() }} francs, and the next only
# {{ 2,823 = income[keep].max() }}. Drop the richest, and the slope rises to
# {{ 0.547 = refit.coef[0] }}, outside our first interval.
#
# We keep that row all the same. Nothing says it is a mistake, and the fan remains without it: the
# robust standard error is still {{ 2.3 = refit.stderr[0] / usual_refit.stderr[0] }} times the
# usual one. The relationship may simply be non-linear.
#
# ## A log-log model { #logs }
#
# If households differ by a percentage of their spending, the differences in francs will grow with
# income, as these do. Taking logs of both columns turns percentages into equal steps.

# %% figure="Residuals of the log-log fit against fitted values. They form a roughly even band."
log_income, log_food = np.log(income), np.log(food)
log_fit = linref.fit_linear(log_income, log_food)
elasticity = inference.t_test(log_income, log_food, robust=True)

plt.axhline(0, color=GREY, linewidth=1)
plt.plot(log_fit.predictions, log_fit.residuals, "o", markersize=2.5, color=GREEN)
plt.gca().set(xlabel="fitted log of food", ylabel="residual")
plt.show()

# %% [markdown]
# Most of the heteroscedasticity has gone.

# %% tags=["hide"]
log_residual_sds = [log_fit.residuals[third == t].std() for t in range(3)]
log_cook = diagnostics.cooks_distance(log_income, log_food)
assert 1 < log_residual_sds[2] / log_residual_sds[0] < 1.5 and elasticity.interval().high[0] < 1

# %% [markdown]
# The richest third's residual standard deviation was {{ 3.6 = residual_sds[2] / residual_sds[0] }}
# times the poorest third's, and is now {{ 1.3 = log_residual_sds[2] / log_residual_sds[0] }} times.
# Some difference is left, so we keep the robust standard error. The largest Cook's distance has
# fallen from {{ 9.28 = cook.max() }} to {{ 0.22 = log_cook.max() }}.
#
# Do not prefer this model just because its $R^2$ is {{ 0.88 = log_fit.r2 }}. Variance explained
# in log spending cannot be compared with variance explained in francs. Ask both models the same
# question instead: how wide is each household's
# [prediction interval](../chapters/inference.md#intervals), and what is its coverage?

# %%
line_interval = inference.prediction_interval(income, food, income, confidence)
log_interval = inference.prediction_interval(log_income, log_food, log_income, confidence)
franc_interval = np.exp(log_interval)

for name, (low, high) in {"line": line_interval, "logs": franc_interval}.items():
    is_covered = (low <= food) & (food <= high)
    for t, group in enumerate(["poorest", "middle", "richest"]):
        width = np.median((high - low)[third == t])
        coverage = is_covered[third == t].mean()
        print(f"{name}, {group:7}: width {width:3.0f}, coverage {coverage:.0%}")

# %% tags=["hide"]
line_coverage, log_coverage = (
    np.array([((low <= food) & (food <= high))[third == t].mean() for t in range(3)])
    for low, high in (line_interval, franc_interval)
)
assert line_coverage[0] == 1 and line_coverage[2] < 0.95 and np.all(abs(log_coverage - 0.95) < 0.04)
assert np.all(np.diff((franc_interval[1] - franc_interval[0])[np.argsort(income)]) >= -1e-9)
line_width = line_interval.high - line_interval.low
assert line_width.max() < 1.15 * line_width.min()
max_coverage_error = abs(log_coverage - confidence).max()
income_increase = 0.1
food_share = [(food / income)[third == t].mean() for t in range(3)]
assert food_share[0] > food_share[1] > food_share[2]

# %% [markdown]
# Each interval should cover {{ 95% = confidence }} of households. The line offers nearly the same
# width to everyone, so it covers {{ 100% = line_coverage[0] }} of the poorest third and only
# {{ 91% = line_coverage[2] }} of the richest. The log model's interval widens with income, and its
# coverage is within {{ four = np.ceil(100 * max_coverage_error) }} percentage points of the nominal
# level in each third. Both are evaluated on their training rows, so these figures are a little
# optimistic.
#
# ## Conclusion { #conclusion }
#
# The log-log slope, an elasticity, is {{ 0.86 = log_fit.coef[0] }}, with a robust interval of
# {{ 0.80 = elasticity.interval().low[0] }} to {{ 0.91 = elasticity.interval().high[0] }}. It says
# that a household with {{ 10% = income_increase }} more income typically spends
# {{ 8.5% = (1 + income_increase) ** log_fit.coef[0] - 1 }} more on food.
#
# The whole interval lies below 1, so food spending grows more slowly than income. On average, food
# takes {{ 69% = food_share[0] }} of income in the poorest third and {{ 61% = food_share[2] }} in
# the richest. That falling share is known as Engel's law.
#
# These are comparisons between households, which may differ in confounders such as family size.
# They cannot say what one family would do with a pay rise.
#
# Instead of removing the fan, you can model it.
# [Quantile regression](../chapters/generalised-linear-models.md#quantile-regression), in
# chapter 19, fits separate lines for low and high spenders at each income.
