"""The scripts behind the figures that the docs quote, and behind the installed reference runs."""
