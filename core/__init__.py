"""The transcript model and everything that needs neither Qt nor files."""
