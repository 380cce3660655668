"""A plain red Qt window that prints each key, click and loss of focus.

Usage: cover.py X Y WIDTH HEIGHT [--on-top | --grab]
With --grab it takes the keyboard and pointer behind the window manager's back, as a screen locker does.
"""

import sys

from PyQt5.QtCore import Qt
from PyQt5.QtGui import QPainter
from PyQt5.QtWidgets import QApplication, QWidget


class Cover(QWidget):
    painted = False

    def paintEvent(self, _):
        QPainter(self).fillRect(self.rect(), Qt.red)
        if not self.painted:
            self.painted = True
            if "--grab" in sys.argv:
                self.grabKeyboard()
                self.grabMouse()
            print("ready", flush=True)

    def keyPressEvent(self, _):
        print("key", flush=True)

    def mousePressEvent(self, _):
        print("click", flush=True)

    def focusOutEvent(self, _):
        print("lost focus", flush=True)


app = QApplication(sys.argv[:1])
cover = Cover()
cover.setWindowFlag(Qt.FramelessWindowHint)
cover.setWindowFlag(Qt.WindowStaysOnTopHint, "--on-top" in sys.argv)
cover.setWindowFlag(Qt.X11BypassWindowManagerHint, "--grab" in sys.argv)
cover.setFocusPolicy(Qt.StrongFocus)
cover.setGeometry(*map(int, sys.argv[1:5]))
cover.show()
app.exec()
