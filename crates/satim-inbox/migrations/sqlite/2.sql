-- When run_at was last set. NULL stands for created_at. A time in the future shows that the clock
-- has been set back since.
ALTER TABLE inbox_jobs ADD COLUMN timed_at INTEGER;
