"""Runs a subcommand over a corpus: `planning` makes the jobs, `running` hands them to workers. No Qt."""
