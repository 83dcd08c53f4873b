"""Bronze: taking what has arrived, and keeping every row of it as the text that was written."""
