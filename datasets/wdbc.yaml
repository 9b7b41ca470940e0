title: Breast masses, from cell nuclei
description: >-
  Thirty measurements of the cell nuclei in an image of a fine needle aspirate of a breast mass: the mean,
  standard error and worst value of ten features.
task: classification
target: diagnosis
source: Breast Cancer Wisconsin (Diagnostic), UCI Machine Learning Repository, as shipped with scikit-learn
credit: W. H. Wolberg, W. N. Street and O. L. Mangasarian (1995)
licence: CC BY 4.0 at UCI, as far as known; not checked against the repository
