"""The plugin API, shared signal processing, and one sub-package for each engine."""
