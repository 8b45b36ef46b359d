# %% [markdown]
# # Lab: doctor visits
#
# Do people see a doctor less often when they pay part of the bill? The target is a count, so we
# use [Poisson regression](../chapters/generalised-linear-models.md#poisson). Its default standard
# errors turn out to be far too small, for two separate reasons.
#
# To run it yourself you need Python 3.15 or later. From this lab's web page, save
# [the notebook](doctor-visits.ipynb) and [the linref package](linref-0.1.0-py3-none-any.whl)
# in one directory, keeping their names. Then open a terminal in that directory and run:
#
# ```sh
# python3 -m venv .venv
# source .venv/bin/activate
# pip install "./linref-0.1.0-py3-none-any.whl[labs]" jupyterlab
# jupyter lab doctor-visits.ipynb
# ```
#
# In Windows Command Prompt, the first two lines are `py -m venv .venv` and
# `.venv\Scripts\activate`. Install linref only from this file: the package of that name on PyPI
# is another project.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.datasets import randhie

from linref.plots.style import GREY, INK, RED, SETTINGS

plt.rcParams.update(SETTINGS)
data = randhie.load_pandas().data
visits = data["mdvis"]
print(f"mean {visits.mean():.2f}, variance {visits.var():.1f}")

# %% [markdown]
# The RAND Health Insurance Experiment assigned American families to insurance plans at random.
# Each of these {{ 20,190 = len(data) }} rows is one person in one year. The data were collected by
# the RAND Corporation and used by Cameron and Trivedi ({{ 2005 }}), and come in the public domain
# with statsmodels.
#
# | Column | Meaning |
# |---|---|
# | `mdvis` | Outpatient visits to a doctor |
# | `lncoins` | $\ln(c + 1)$, where the coinsurance $c$ is the percentage of the bill that the patient pays |
# | `idp` | 1 on the plan with an individual deductible, where care is not free even if $c$ is recorded as 0 |
# | `physlm` | 1 with a physical limitation; a few rows hold a fraction |
# | `disea` | A measure of chronic disease |
#
# ## Fit a Poisson regression { #poisson }
#
# The table has no column for exposure, so we treat every row as a full year and use no offset.

# %%
formula = "mdvis ~ lncoins + idp + physlm + disea"
model = smf.glm(formula, data, family=sm.families.Poisson())
poisson = model.fit()
coefficients = pd.DataFrame({"coef": poisson.params, "SE": poisson.bse})
coefficients["ratio"] = np.exp(poisson.params)
print(coefficients.round(4))

# %% tags=["hide"]
coinsurance, confidence = 25, 0.95
slope = poisson.params["lncoins"]
assert np.isclose(data["lncoins"], np.log(coinsurance + 1)).any() and slope < 0
assert 0 < np.mean(data["physlm"] % 1 > 0) < 0.06
assert (data.query("idp == 1")["lncoins"] == 0).any()
group_count = 10
run_lengths = data.drop(columns="mdvis").diff().ne(0).any(axis=1).cumsum().value_counts()
common_lengths = sorted(run_lengths.value_counts().index[:2])
assert run_lengths.isin(common_lengths).mean() > 0.8

# %% [markdown]
# The last column holds the rate ratios. With the other features held fixed, a physical limitation
# goes with {{ 33% = np.exp(poisson.params["physlm"]) - 1 }} more visits.
#
# The coefficient of `lncoins` is {{ −0.0720 = slope }}. Going from free care to paying
# {{ 25% = coinsurance / 100 }} of the bill raises that feature by
# $\ln {{ 26 = coinsurance + 1 }} = {{ 3.26 = np.log(coinsurance + 1) }}$, which multiplies the
# expected visits by {{ 0.79 = (coinsurance + 1) ** slope }}. The coefficient is
# {{ 32 = abs(poisson.tvalues["lncoins"]) }} standard errors from zero, if we believe the standard error.
#
# ## Check for overdispersion { #overdispersion }
#
# The counts' variance is far above their mean. That alone proves nothing, since the features might
# explain the difference. So sort the rows into {{ ten = group_count }} groups by their fitted mean, and compare each
# group's mean squared residual with what the model claims.

# %% figure="Mean squared residual against fitted mean for groups of rows. All lie far above the Poisson line, on which the variance equals the mean."
dispersion = poisson.pearson_chi2 / poisson.df_resid
print(f"Pearson dispersion {dispersion:.2f}")

rows = pd.DataFrame({"mean": poisson.fittedvalues})
rows["variance"] = poisson.resid_response**2
groups = rows.groupby(pd.qcut(rows["mean"].round(6), 10)).mean()

plt.plot(groups["mean"], groups["variance"], "o", label="observed")
plt.plot(groups["mean"], groups["mean"], color=RED, label="Poisson")
plt.gca().set(xlabel="fitted mean", ylabel="variance")
plt.legend()
plt.show()

# %% [markdown]
# People with the same features differ far more than the Poisson distribution allows.
#
# The [Pearson dispersion](../chapters/generalised-linear-models.md#overdispersion) should be near
# 1, and is {{ 6.33 = dispersion }}. So the default standard errors are too small by a factor of
# about $\sqrt{ {{ 6.33 = dispersion }} } = {{ 2.5 = dispersion**0.5 }}$.
#
# ## Correct the standard errors { #standard-errors }
#
# Quasi-Poisson and robust standard errors allow for that, but both still take the rows to be
# independent. They are not, because most people appear in several years. This copy of the data
# has no person identifier. However, consecutive rows often have exactly the same features, mostly
# in runs of {{ three = common_lengths[0] }} or {{ five = common_lengths[1] }}.
# We take each run to be one person, and compute **clustered standard
# errors**, which allow any correlation within a run.

# %%
features = data.drop(columns="mdvis")
person = features.diff().ne(0).any(axis=1).cumsum()
fits = {
    "default": poisson,
    "quasi-Poisson": model.fit(scale="X2"),
    "robust": model.fit(cov_type="HC0"),
    "clustered": model.fit(cov_type="cluster", cov_kwds={"groups": person}),
}
for name, fit in fits.items():
    print(f"{name:13} SE {fit.bse['lncoins']:.4f}")

# %% tags=["hide"]
assert run_lengths.equals(person.value_counts())
assert len(groups) == group_count and (groups["variance"] > 3 * groups["mean"]).all()
assert all(np.allclose(fit.params, poisson.params) for fit in fits.values())
default_se, quasi_se, robust_se, clustered_se = (fit.bse["lncoins"] for fit in fits.values())
assert np.isclose(quasi_se, default_se * dispersion**0.5) and clustered_se > 1.5 * robust_se
same_person = person.diff() == 0
pearson_residuals = poisson.resid_pearson
within_correlation = pearson_residuals[same_person].corr(pearson_residuals.shift()[same_person])

# %% [markdown]
# The coefficients are the same in all {{ four = len(fits) }} fits. There are {{ 5,294 = person.max() }} runs, and
# neighbouring residuals within a run, each divided by its Poisson standard deviation,
# have a correlation of
# {{ 0.57 = within_correlation }}. Allowing for that makes the standard error
# {{ 4.1 = clustered_se / default_se }} times the default. Even this may be too small: plans were
# assigned to whole families, so [the right cluster](../chapters/experiments.md#clusters) is the family, which
# we cannot identify.
#
# ## Predict the whole distribution { #negative-binomial }
#
# A corrected standard error does not correct the model's probabilities. To say how many people
# make no visit in a year, or very many, fit a negative binomial. Then average each model's
# probability of each count over the rows.

# %% figure="Bars show the share of rows with each number of visits, falling steadily from zero. The negative binomial follows them closely. The Poisson model has a hump at two and far too few zeros."
negative_binomial = smf.negativebinomial(formula, data).fit(disp=False)
alpha = negative_binomial.params["alpha"]
means = negative_binomial.predict()

counts = np.arange(11)[:, None]
poisson_model = stats.poisson(poisson.predict())
nbinom_model = stats.nbinom(1 / alpha, 1 / (1 + alpha * means))
observed = np.bincount(visits)[: len(counts)] / len(visits)
poisson_shares = poisson_model.pmf(counts).mean(axis=1)
nbinom_shares = nbinom_model.pmf(counts).mean(axis=1)

plt.bar(counts.ravel(), observed, color=GREY, alpha=0.4, label="observed")
plt.plot(poisson_shares, "o-", color=RED, label="Poisson")
plt.plot(nbinom_shares, "s--", color=INK, label="negative binomial")
plt.gca().set(xlabel="visits in a year", ylabel="share of rows")
plt.legend()
plt.show()

# %% [markdown]
# One more parameter, $\alpha = {{ 1.31 = alpha }}$, accounts for the zeros.

# %% tags=["hide"]
frequent = counts.max()
assert poisson_shares.argmax() == 2 and np.all(np.diff(observed) < 0)
assert abs(nbinom_shares[0] - observed[0]) < 0.01
assert np.allclose(nbinom_shares, observed, atol=0.02)
assert abs(negative_binomial.params["lncoins"] - slope) < clustered_se / 2
ratio_lower, ratio_upper = (coinsurance + 1) ** fits["clustered"].conf_int(1 - confidence).loc[
    "lncoins"
]
default_lower, default_upper = (coinsurance + 1) ** poisson.conf_int(1 - confidence).loc["lncoins"]
plan_means = data.query("idp == 0").groupby("lncoins")["mdvis"].mean()
assert np.allclose(np.expm1(plan_means.index[:2]), [0, coinsurance])
free_mean, paying_mean = plan_means.iloc[:2]
assert ratio_lower < paying_mean / free_mean < ratio_upper < 1
top_lncoins, top_mean = plan_means.index[-1], plan_means.iloc[-1]
plan_formula = "mdvis ~ C(lncoins) + physlm + disea"
by_plan = smf.glm(plan_formula, data.query("idp == 0"), family=sm.families.Poisson()).fit()
adjusted_top_ratio = np.exp(by_plan.params.filter(like="lncoins").iloc[-1])
assert max(top_mean / free_mean, adjusted_top_ratio) < np.exp(slope * top_lncoins) - 0.08

# %% [markdown]
# In {{ 31% = observed[0] }} of the rows there is no visit. The Poisson model expects
# {{ 8% = poisson_shares[0] }}, and the negative binomial {{ 32% = nbinom_shares[0] }}, so these zeros
# give no reason for a [zero-inflated model](../chapters/generalised-linear-models.md#excess-zeros).
# More than {{ 10 = frequent }} visits occur in {{ 4.7% = np.mean(visits > frequent) }} of rows, where
# the two models expect {{ 0.6% = poisson_model.sf(frequent).mean() }} and
# {{ 5.1% = nbinom_model.sf(frequent).mean() }}. These checks use the training rows, but with so many
# rows and so few parameters there is little room to overfit.
#
# The negative binomial's coefficient for `lncoins` is
# {{ −0.0709 = negative_binomial.params["lncoins"] }}, almost the same as before.
#
# ## Conclusion { #conclusion }
#
# By the Poisson model, people who pay {{ 25% = coinsurance / 100 }} of the bill make
# {{ 21% = 1 - (coinsurance + 1) ** slope }} fewer visits than those with free care. The clustered
# {{ 95% = confidence }} interval is {{ 16% = 1 - ratio_upper }} to {{ 25% = 1 - ratio_lower }}, where
# the default would have claimed {{ 20% = 1 - default_upper }} to {{ 22% = 1 - default_lower }}. Visits
# do fall, but we know the size far less precisely.
#
# That figure assumes that the log of the mean is linear in `lncoins`, across all the plans. As
# a check, the two plans' raw means are {{ 3.55 = free_mean }} and {{ 2.79 = paying_mean }} visits, a
# fall of {{ 22% = 1 - paying_mean / free_mean }}. The assumption does worse on the plan where
# patients pay {{ 95% = np.expm1(top_lncoins) / 100 }}: the model gives a fall of
# {{ 28% = 1 - np.exp(slope * top_lncoins) }}, and the raw means
# {{ 41% = 1 - top_mean / free_mean }}. To compare every plan, give each its own dummy.
#
# Random assignment supports reading the plans' coefficients as effects, though a full analysis would also
# allow for the study's design and for who dropped out. Nobody was assigned a limitation or a
# disease, so those coefficients are associations.
