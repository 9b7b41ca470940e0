title: Diabetes progression after a year
description: Ten measurements of diabetes patients at baseline, unscaled, and a measure of the disease a year later.
task: regression
target: progression
source: The diabetes data of "Least Angle Regression", as shipped with scikit-learn
credit: B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004)
licence: Unknown
notes: The source does not say which sex is 1 and which is 2, and is unsure that log_triglycerides is that.
