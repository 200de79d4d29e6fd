"""The study of plan times: reading its results, the advice that follows, and the report."""
