"""Makes deepen's own copy of the client importable as `deepen_client`.

Only deepen's wheel installs this file. If `deepen-client` is installed too, Python prefers its package to this module,
so the two distributions never own the same file.
"""

import importlib.util
import sys

_bundled = importlib.util.find_spec("service.bundled_client")
assert _bundled is not None
_spec = importlib.util.spec_from_file_location(__name__, _bundled.origin)
assert _spec is not None and _spec.loader is not None
sys.modules[__name__] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
