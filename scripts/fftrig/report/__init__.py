"""Reports on sweeps: figures, plots, the HTML page and the terminal summary."""
