"""Many files: batches, public corpora, and what a whole corpus holds."""
