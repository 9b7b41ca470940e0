"""What can be found out about a model: a subpackage for each job, over the modules that they share."""
