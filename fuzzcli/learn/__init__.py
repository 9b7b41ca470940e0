"""From a table and a Recipe to a Model. `training` runs it all, and `method` says what a learner is."""
