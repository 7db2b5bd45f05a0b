"""Signal processing that several engines share."""
