title: Three species of iris
description: The length and width of sepals and petals, in centimetres.
task: classification
target: species
source: Fisher's table, as shipped with scikit-learn; two rows differ from the copy at UCI
credit: E. Anderson (measurements) and R. A. Fisher (1936)
licence: CC BY 4.0 at UCI, as far as known; not checked against the repository
