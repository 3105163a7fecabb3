"""Other forms of a sealed report. None of them changes its pack."""
