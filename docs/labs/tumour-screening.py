# %% [markdown]
# # Lab: tumour screening
#
# From measurements of the cells in a breast lump, which cases should be sent for a closer look? We
# need a model that can be fitted at all, a threshold that reflects what each error costs, and
# calibrated probabilities. This lab uses
# [separation](../chapters/training-logistic.md#separation),
# [penalties](../chapters/regularisation.md#choosing) and
# [thresholds](../chapters/classifier-metrics.md#thresholds). It is an exercise, and no guide to
# medical decisions.
#
# To run it yourself you need Python 3.15 or later. From this lab's web page, save
# [the notebook](tumour-screening.ipynb) and [the linref package](linref-0.1.0-py3-none-any.whl)
# in one directory, keeping their names. Then open a terminal in that directory and run:
#
# ```sh
# python3 -m venv .venv
# source .venv/bin/activate
# pip install "./linref-0.1.0-py3-none-any.whl[labs]" jupyterlab
# jupyter lab tumour-screening.ipynb
# ```
#
# In Windows Command Prompt, the first two lines are `py -m venv .venv` and
# `.venv\Scripts\activate`. Install linref only from this file: the package of that name on PyPI
# is another project.

# %%
import textwrap

import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import load_breast_cancer

import linref
from linref import classification, validation
from linref.plots.style import GREY, SETTINGS

plt.rcParams.update(SETTINGS)
data = load_breast_cancer()
malignant = data.target_names[data.target] == "malignant"

train, test = validation.stratified_k_fold(malignant, 4)[0]
X, y = data.data[train], malignant[train]

# %% tags=["hide"]
assert data.target_names[1] == "benign"

# %% [markdown]
# This is the Wisconsin Diagnostic Breast Cancer data of William Wolberg, Nick Street and Olvi
# Mangasarian, which comes with scikit-learn. Each of its {{ 569 = len(malignant) }} rows has
# {{ 30 = X.shape[1] }} measurements of cell nuclei, and {{ 212 = malignant.sum() }} rows are
# malignant. The package codes *benign* as {{ 1 = data.target[~malignant][0] }},
# so we build our own label; otherwise "recall" would
# count the benign. We set {{ 143 = len(test) }} rows aside, and will look at them once, at the end.
#
# ## Perfect separation: the unpenalised fit does not exist { #separation }

# %%
try:
    linref.fit_logistic(X, y)
except ValueError as error:
    print(textwrap.fill(str(error)))

# %% [markdown]
# With so many features, some hyperplane puts every training row on its correct side. The loss can
# then always be lowered by making the weights larger, so there is no maximum likelihood estimate.
# A solver that stopped anyway could report perfect training accuracy, and be overconfident.
#
# ## Choose a penalty { #penalty }
#
# A penalty keeps the weights finite. It treats all weights alike, so we standardise the features
# first. To choose its strength $\lambda$, called `alpha` in the code,
# we [cross-validate](../chapters/validation.md#k-fold): each row is
# scored by a model, and a scaling, learnt without it.


# %% figure="Log loss against the penalty, on a logarithmic axis. Training loss rises steadily. Validation loss is a U, lowest near the middle."
def compute_scores(X, y, X_new, alpha):
    fit = linref.fit_logistic(linref.standardise(X), y, alpha=alpha)
    return fit.score(linref.standardise(X_new, like=X))


def compute_held_out_scores(alpha):
    z = np.empty(len(y))
    for train, valid in validation.stratified_k_fold(y, 5):
        z[valid] = compute_scores(X[train], y[train], X[valid], alpha)
    return z


alphas = [0.01, 0.1, 0.3, 1, 3, 10, 100]
log_loss = linref.log_loss_from_logits
training_losses, validation_losses = [], []
for a in alphas:
    training_losses.append(log_loss(y, compute_scores(X, y, X, a)))
    validation_losses.append(log_loss(y, compute_held_out_scores(a)))
alpha = alphas[np.argmin(validation_losses)]

plt.semilogx(alphas, training_losses, "s--", label="training")
plt.semilogx(alphas, validation_losses, "o-", label="validation")
plt.gca().xaxis.set_major_formatter("{x:g}")
plt.gca().set(xlabel="penalty λ", ylabel="log loss")
plt.legend()
plt.show()

# %% [markdown]
# Training loss would choose the weakest penalty, which is the worst of these on new rows.
#
# The validation loss is lowest, at {{ 0.089 = min(validation_losses) }}, when
# $\lambda = {{ 1 = alpha }}$. At the weakest penalty the training loss is
# {{ 0.030 = training_losses[0] }}, and the validation loss {{ 0.291 = validation_losses[0] }}.
#
# ## Accuracy hides the false negatives { #threshold }

# %%
p = linref.sigmoid(compute_held_out_scores(alpha))
default_threshold = 0.5
at_default = classification.confusion_at(y, p, default_threshold)
print(at_default)

# %% [markdown]
# At a threshold of {{ one half = default_threshold }}, the accuracy is
# {{ 97% = at_default.accuracy }}. Yet {{ 7 = at_default.fn }} malignant cases are sent home. That
# threshold is best only when both errors cost the same. Here a false positive means another test,
# while a false negative means an untreated cancer. So we give each a cost. The figures are ours;
# doctors and patients would set the real ones.

# %%
costs = {"fp_cost": 1, "fn_cost": 10}
threshold = classification.cost_threshold(**costs)
at_threshold = classification.confusion_at(y, p, threshold)
print(at_threshold)

# %% [markdown]
# With a false negative {{ ten = costs["fn_cost"] / costs["fp_cost"] }} times as costly as a false
# positive, the threshold is {{ 0.091 = threshold }}. The false negatives fall from
# {{ 7 = at_default.fn }} to {{ 3 = at_threshold.fn }}, and the false positives rise from
# {{ 5 = at_default.fp }} to {{ 34 = at_threshold.fp }}. Accuracy drops to
# {{ 91% = at_threshold.accuracy }}, yet the total cost falls from
# {{ 75 = at_default.cost(**costs) }} to {{ 64 = at_threshold.cost(**costs) }}.
#
# ## Are the probabilities calibrated? { #calibration }
#
# That threshold is right only if the model is
# [calibrated](../chapters/classifier-metrics.md#calibration): of the cases given one chance in ten,
# about one in ten should be malignant.

# %% figure="A reliability diagram: the fraction of cases that were malignant against the predicted probability. Every bin lies near the diagonal."
bins = classification.calibration(y, p, bins=5)

plt.plot([0, 1], [0, 1], "--", color=GREY, linewidth=1)
plt.plot(bins.predicted, bins.observed, "o")
plt.gca().set(xlabel="predicted probability", ylabel="fraction malignant")
plt.show()

# %% [markdown]
# The {{ three = len(bins.counts[1:-1]) }} middle bins hold only
# {{ 27 = bins.counts[1:-1].sum() }} rows between them.
#
# The threshold lies inside the lowest bin, where the many clear cases hide it, so look closer.

# %% tags=["hide"]
window_factor = 2
near_threshold = (threshold / window_factor < p) & (p < threshold * window_factor)

# %% [markdown]
# Of the {{ 35 = near_threshold.sum() }} rows within a factor of {{ two = window_factor }} of it,
# {{ 3 = y[near_threshold].sum() }} are malignant, where the model expects
# {{ 3.6 = p[near_threshold].sum() }}. Nothing contradicts the probabilities, but with so few
# rows only gross miscalibration would show.
#
# ## The test set, once { #test }

# %%
test_y = malignant[test]
test_p = linref.sigmoid(compute_scores(X, y, data.data[test], alpha))
test_confusion = classification.confusion_at(test_y, test_p, threshold)
print(test_confusion)
print(f"AUC {classification.auc(test_y, test_p):.3f}")

# %% tags=["hide"]
from scipy.stats import binomtest

assert np.all((compute_scores(X, y, X, 1e-9) > 0) == y)
assert np.all(np.diff(training_losses) > 0) and np.argmax(validation_losses) == 0 and alpha == 1
assert at_threshold.accuracy < at_default.accuracy and at_threshold.cost(**costs) < at_default.cost(
    **costs
)
standard_errors = np.sqrt(bins.predicted * (1 - bins.predicted) / bins.counts)
assert len(bins.counts) == 5 and np.all(abs(bins.observed - bins.predicted) < 2 * standard_errors)
assert abs(y[near_threshold].sum() - p[near_threshold].sum()) < 2 * np.sqrt(
    np.sum(p[near_threshold] * (1 - p[near_threshold]))
)
assert threshold < 1 / 5 and np.median(p[p < 1 / 5]) < threshold / 10
test_at_default = classification.confusion_at(test_y, test_p, default_threshold)
assert test_at_default.fn == test_confusion.fn and test_at_default.cost(
    **costs
) < test_confusion.cost(**costs)
assert test_at_default.cost(**costs) + costs["fn_cost"] >= test_confusion.cost(**costs)
confidence = 0.95
recall_interval = binomtest(test_confusion.tp, test_confusion.tp + test_confusion.fn).proportion_ci(
    confidence
)

# %% [markdown]
# The model flags {{ 52 = test_confusion.tp }} of the {{ 53 = test_y.sum() }} malignant cases, with
# {{ 11 = test_confusion.fp }} false positives. On these rows a threshold of
# {{ one half = default_threshold }} would have cost less:
# {{ 11 = test_at_default.cost(**costs) }} against {{ 21 = test_confusion.cost(**costs) }}.
# We do not switch. One more false negative at that threshold would close the gap, and a threshold
# chosen on the test set leaves nothing to test it with.
#
# ## Conclusion { #conclusion }
#
# A penalised logistic model ranks these cases very well, and at our costs it should flag any case
# above {{ 9% = threshold }}. Its recall on the test rows is {{ 98% = test_confusion.recall }}. With so few
# malignant cases, the exact {{ 95% = confidence }} confidence interval reaches down to
# {{ 90% = recall_interval.low }}.
#
# In these data {{ 37% = malignant.mean() }} of lumps are malignant. In a group where cancer is
# rarer, the same probabilities would tend to be too high, and would need recalibrating. That is
# [label shift](../chapters/production.md#drift).
