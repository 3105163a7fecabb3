"""Outcomes, the scores that follow from them, and what is learnt for later forecasts."""
