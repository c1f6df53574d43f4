"""What a student need never open: intake, batches, threads, ties and shortcuts."""
