"""Turns the results of other benchmark tools into Google Benchmark's shape."""
