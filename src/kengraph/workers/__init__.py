"""Worker processes: a pool, their limits and their messages. Nothing here knows what a job is for."""
