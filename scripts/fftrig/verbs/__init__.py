"""A module for each verb, with `main(arguments) -> exit status`, and their shared options."""
