"""What the GTK3 and Qt counters share. Events and replies leave on stdout, so their order is the app's own."""

import json
import os
import signal

BUTTONS = ["Pay", "Keep", "Ping"]
FIELDS = ["Name", "Memo"]
STAND_INS = {"Pay": "Refund", "Name": "Amount"}
WIDTH = 150


def say(**fields):
    print(json.dumps(fields), flush=True)


class Counter:
    """A subclass has `make`, `destroy`, `rename`, `arrange`, `focus`, `clear` and `when_idle`."""

    def __init__(self):
        self.controls = {}
        self.texts = {}
        self.unread = b""
        self.hangs = False

    def received(self, control, got):
        say(control=control, got=got)

    def text_changed(self, widget, control, text):
        old = self.texts.get(widget, "")
        self.texts[widget] = text
        if text:
            self.received(control, text.removeprefix(old))
        if text and self.hangs:
            self.hangs = False
            os.kill(os.getpid(), signal.SIGSTOP)

    def read_commands(self, *_):
        chunk = os.read(0, 4096)
        if not chunk:
            os._exit(0)
        *lines, self.unread = (self.unread + chunk).split(b"\n")
        for line in lines:
            getattr(self, "do_" + line.decode())()
            if line in (b"sync", b"reset"):
                self.when_idle(lambda: say(done=True))
            else:
                say(done=True)
        return True

    def do_sync(self):
        pass

    def do_reset(self):
        for name in BUTTONS + FIELDS:
            self.rename(self.controls[name], name)
        for name in FIELDS:
            self.clear(self.controls[name])
        self.arrange(BUTTONS, FIELDS)
        self.do_refocus("Name")

    def do_exchange(self):
        self.arrange(["Keep", "Pay", "Ping"], FIELDS[::-1])

    def do_relabel(self):
        for name, label in STAND_INS.items():
            self.rename(self.controls[name], label)

    def do_replace(self):
        for name in STAND_INS:
            self.texts.pop(self.controls[name], None)
            self.destroy(self.controls[name])
            self.controls[name] = self.make(name)
        self.do_relabel()
        self.arrange(BUTTONS, FIELDS)
        self.do_refocus("Name")

    def do_refocus(self, name="Memo"):
        self.focus(self.controls[name])

    def do_hang(self):
        """The next change of text suspends the app inside its handler."""
        self.hangs = True
