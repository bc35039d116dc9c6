"""A search process that does the steps named in its request, and then hangs."""

import time

from workers import child

parent = child.attach()
for step in parent.receive()[1].decode().split():
    if step == "search":
        parent.send({"event": "searching", "memory_mb": 50})
    elif step == "report":
        parent.send({"event": "progress"}, b'{"outcome":"feasible","cost":7}\n{"stop_reason":null}\n[]')
    elif step == "finish":
        parent.send({"event": "succeeded"}, b'{"outcome":"optimal","cost":3}\n{"stop_reason":"completed"}\n[]')
    elif step == "swell":
        hoard = b"x" * (250 << 20)
time.sleep(600)
