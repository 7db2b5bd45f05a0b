"""Start-up, the main window, commands and background jobs."""
