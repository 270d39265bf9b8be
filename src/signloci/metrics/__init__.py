"""Scores for coreference, tagging, translation and agreement."""
