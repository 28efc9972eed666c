"""`pbd-viewer`, saying when its first image, the panel that holds it and the first verdict are on screen."""

import os

from pbd_viewer.gui.launch import start


def watch_verdict() -> None:
    window.review.judge.feed.changed.connect(say_verdict)


def say_verdict() -> None:
    window.repaint()
    print("verdict", flush=True)
    os._exit(0)


application, window = start()
window.glimpsed.connect(lambda: print("image", flush=True))
window.first_image_shown.connect(lambda: print("image\npanel", flush=True))
window.completed.connect(watch_verdict)
application.exec()
