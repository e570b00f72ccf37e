"""Methods that start from heavy trimming, and take back the rows that fit."""
