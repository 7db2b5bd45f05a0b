import subprocess
import sys
import weakref

from turnscribe.app.garbage import let_go

# In a process of its own, because it changes how the whole process collects.
SCENE = """
import weakref
from PyQt6.QtCore import QCoreApplication
from turnscribe.app.garbage import Collector

class Cycle:
    def __init__(self):
        self.me = self

application, documents = QCoreApplication([]), ["one", "two"]
resting = False
collector = Collector(application, lambda: documents[0], lambda: resting)
few = [weakref.ref(Cycle()) for _ in range(5000)]
collector.collect()
assert not any(ref() for ref in few)
many = [weakref.ref(Cycle()) for _ in range(100_000)]
collector.collect()
collector.collect()
assert all(ref() for ref in many)
documents.reverse()
collector.collect()
assert all(ref() for ref in many)
resting = True
collector.collect()
assert not any(ref() for ref in many)
"""


def test_bulk_is_set_aside_until_a_rest_with_another_document():
    assert subprocess.run([sys.executable, "-c", SCENE], capture_output=True, text=True).stderr == ""


def test_letting_go_frees_what_nobody_else_has_and_leaves_the_rest(qtbot):
    shared, own = [{1}], {2}
    seen = weakref.ref(own)
    let_go([{"own": [own], "shared": shared}])
    del own
    qtbot.waitUntil(lambda: seen() is None)
    assert shared == [{1}]
