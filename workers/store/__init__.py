"""All of the service's state, in Redis. Every change is one command of the script in the lua folder."""
