"""Times as callers and logs show them."""

import time


def timestamp(microseconds: int) -> str:
    """Spell a time as RFC 3339 does, to the millisecond."""
    seconds, milliseconds = divmod(microseconds // 1000, 1000)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', time.gmtime(seconds))}.{milliseconds:03}Z"
