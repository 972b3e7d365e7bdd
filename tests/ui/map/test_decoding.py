import subprocess
import sys
from pathlib import Path

from tests.files.fights import png

_SIDE_BY_SIDE = """
import faulthandler, sys
from concurrent.futures import ThreadPoolExecutor
from PySide6.QtGui import QImage
from tacmap.ui.map.decoding import decode

data = sys.stdin.buffer.read()
sys.setswitchinterval(1e-5)
faulthandler.dump_traceback_later(120, exit=True)
widths = ThreadPoolExecutor(1).submit(lambda: {decode(data).width() for _ in range(300)})
while not widths.done():
    QImage.fromData(data)  # It keeps Python's lock, as a widget does while it loads a style sheet's icon.
print(*widths.result())
"""


def test_decoding_in_a_thread_does_not_deadlock_with_the_window_loading_an_image():
    """In a process of its own, since a deadlock would stop every other test."""
    command, root = [sys.executable, "-c", _SIDE_BY_SIDE], Path(__file__).parents[3]
    done = subprocess.run(command, input=png(60), capture_output=True, cwd=root)
    assert (done.returncode, done.stdout.strip()) == (0, b"8"), done.stderr.decode(errors="replace")
