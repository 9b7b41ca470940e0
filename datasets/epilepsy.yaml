title: Synthetic epileptic and non-epileptic events
description: >
  Drawn at random by scripts/build_epilepsy.py, to go with the ruleset of the same name. These are not
  patients, the table is not for diagnosis, and no figure from it reproduces the paper. Each input says in
  how many of ten events a sign was present.
task: classification
target: event
source: Synthetic, from model-written rates that no clinician has reviewed
credit: >
  The 14 signs and the class sizes (105 and 139) follow L. M. F. de Carvalho and others (2008), whose
  patients' data are unpublished
licence: The same as this project's
