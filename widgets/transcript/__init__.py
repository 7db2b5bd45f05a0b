"""The transcript as a conversation that is typed into directly."""
