"""Hosted CI: workflows for a project, the history between runs, and the pull-request comment."""
