"""Building and measuring commits of a project: A/B runs, bisection and the nightly job."""
