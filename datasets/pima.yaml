title: Diabetes in Pima women
description: Eight clinical measurements of women of Pima heritage aged 21 or more, and whether they had diabetes.
task: classification
target: diabetes
source: Pima Indians Diabetes, formerly in the UCI Machine Learning Repository, in the KEEL repository's copy
credit: National Institute of Diabetes and Digestive and Kidney Diseases; donor V. Sigillito (1990)
licence: Unclear; UCI no longer distributes the table
notes: >-
  A 0 in glucose, blood_pressure, skin_thickness, insulin or bmi is impossible and stands for a missing
  value; train with --missing glucose=0 and so on.
