title: Six skin diseases
description: >-
  Clinical and histopathological signs of erythemato-squamous diseases, graded from 0 to 3, with age in
  years and family_history as 0 or 1.
task: classification
target: disease
source: Dermatology, UCI Machine Learning Repository, in the KEEL repository's copy
credit: N. Ilter and H. A. Güvenir (1998)
licence: CC BY 4.0 at UCI, as far as known; not checked against the repository
notes: This copy leaves out the 8 of the 366 rows that have no age. Spelling slips in names are corrected.
