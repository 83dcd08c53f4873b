-- Stands in for open_adjustments in a lake that has never closed a month.
SELECT * FROM signed_entries
