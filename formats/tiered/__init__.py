"""What ELAN and Praat files share: tiers of annotations, and their way to and from a transcript."""
