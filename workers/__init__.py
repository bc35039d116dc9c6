"""The job store in Redis, the rq worker, and the process that runs a search."""
