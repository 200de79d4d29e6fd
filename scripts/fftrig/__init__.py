"""The fftrig command. The native programs measure; this package judges and draws."""

__version__ = "0.1.0"
