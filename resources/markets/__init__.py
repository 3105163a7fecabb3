"""Prediction markets, read only."""
