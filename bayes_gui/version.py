"""The one place that gives the version: the wheel and the executable read it here."""

VERSION = "0.1.0"
