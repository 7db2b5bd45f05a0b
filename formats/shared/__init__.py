"""What several formats have in common. No module here is a format."""
