"""Runs over time: the database, change points and the site."""
