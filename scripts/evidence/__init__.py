"""Scripts that measure the gate and the history themselves. The docs quote what they print."""
