"""One module per verb, each with `main(arguments) -> exit status`. The logic lives elsewhere."""
