"""Prints what is held and locked on the display, as Xlib sees it. With GROUP, it first switches to that layout.

Usage: input-state.py [GROUP]
"""

import ctypes
import json
import sys

xlib = ctypes.CDLL("libX11.so.6")
xlib.XOpenDisplay.restype = ctypes.c_void_p
display = ctypes.c_void_p(xlib.XOpenDisplay(None))
if sys.argv[1:]:
    xlib.XkbLockGroup(display, 0x100, int(sys.argv[1]))

keys = (ctypes.c_ubyte * 32)()
xlib.XQueryKeymap(display, keys)
state = (ctypes.c_ubyte * 32)()  # XkbStateRec
xlib.XkbGetState(display, 0x100, state)

print(json.dumps({
    "keys": [code for code in range(256) if keys[code // 8] >> code % 8 & 1],
    "buttons": [button for button in range(1, 6) if state[17] >> button - 1 & 1],
    "group": state[0],
    "lockedModifiers": state[9],
}))
