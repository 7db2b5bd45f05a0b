"""What lives on disk: documents, journals, versions, locks and settings."""
