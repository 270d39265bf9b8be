"""What any program needs: files, limits, errors, progress, and the container for models."""
