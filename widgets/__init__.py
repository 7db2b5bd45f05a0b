"""Qt views. They show state and ask for commands."""
