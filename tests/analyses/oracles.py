"""A first coefficient's ratio, profile interval and p-value, from statsmodels' fits alone."""

import numpy as np
from scipy.optimize import brentq
from scipy.stats import chi2


def logistic_by_statsmodels(design, outcome):
    from statsmodels.discrete.discrete_model import Logit

    def fit(columns, offset):
        return Logit(outcome.astype(float), columns, offset=offset).fit(disp=False)

    return _profiled(fit, design)


def cox_by_statsmodels(design, time, event):
    from statsmodels.duration.hazard_regression import PHReg

    def fit(columns, offset):
        return PHReg(time, columns, event.astype(int), offset=offset, ties="efron").fit()

    return _profiled(fit, design)


def _profiled(fit, design):
    def ratio_statistic(beta):
        return 2 * (best.llf - fit(design[:, 1:], beta * design[:, 0]).llf)

    def bound(end):
        return brentq(lambda it: ratio_statistic(it) - chi2.isf(0.05, 1), beta, end, xtol=1e-4)

    best = fit(design, None)
    beta, reach = best.params[0], 4 * best.bse[0]
    ratios = np.exp([beta, bound(beta - reach), bound(beta + reach)])
    return *ratios, chi2.sf(ratio_statistic(0), 1)
