title: Breast masses, from graded cytology
description: Nine features of a fine needle aspirate of a breast mass, each graded from 1 to 10.
task: classification
target: diagnosis
source: Breast Cancer Wisconsin (Original), UCI Machine Learning Repository, in the KEEL repository's copy
credit: W. H. Wolberg, University of Wisconsin Hospitals (1992); O. L. Mangasarian and W. H. Wolberg (1990)
licence: CC BY 4.0 at UCI, as far as known; not checked against the repository
notes: This copy leaves out the sample ids, and the 16 of the 699 rows that have no bare_nuclei.
