"""Tells what an app shows according to pyatspi, which shares no code with desktop.

Each line of input is a request in JSON, and gets one line back:
  {"walk": [TITLE, WIDTH, HEIGHT]}  the objects in the window that fits best
  {"read": [ID]}                    the state of those objects now
"""

import json
import re
import sys

import pyatspi
from gi.repository import GLib

# A spreadsheet claims 2**31 - 1 children.
MOST_CHILDREN = 500
CONTAINERS = {"filler", "panel", "scroll pane", "viewport", "unknown", "split pane"}
CLIPPING = CONTAINERS | {"document web", "list", "table", "tree"}
OPTIONS = {"menu item", "list item", "label", "table cell"}
# Each is one control, whatever it is built from.
WHOLES = {"combo box", "push button", "spin button", "scroll bar"}
objects = []


def children(node):
    count = node.childCount
    found = (node.getChildAtIndex(index) for index in range(count if count <= MOST_CHILDREN else 0))
    return [child for child in found if child]


def options(node, depth=3):
    for child in children(node) if depth else []:
        if child.getRoleName() in OPTIONS and child.name:
            yield child
        else:
            yield from options(child, depth - 1)


def state_of(node):
    has = node.getState().contains
    interfaces = node.get_interfaces()
    state = {"role": node.getRoleName(), "name": node.name}
    state["editable"] = has(pyatspi.STATE_EDITABLE) and not has(pyatspi.STATE_READ_ONLY)
    state["showing"] = has(pyatspi.STATE_SHOWING)
    state["checked"] = has(pyatspi.STATE_CHECKED) or has(pyatspi.STATE_PRESSED)
    if "Text" in interfaces:
        text = node.queryText()
        state["text"] = text.getText(0, min(text.characterCount, 2000))
    if "Value" in interfaces:
        value = node.queryValue()
        state.update(number=value.currentValue, min=value.minimumValue, max=value.maximumValue)
    if state["role"] == "combo box":
        entries = [(entry.name, entry.getState().contains) for entry in options(node)]
        state["options"] = [name for name, has in entries if has(pyatspi.STATE_ENABLED)]
        state["chosen"] = [name for name, has in entries if has(pyatspi.STATE_SELECTED)]
        if "Selection" in interfaces and (chosen := node.querySelection().getSelectedChild(0)):
            state["chosen"].append(chosen.name)
        # Swing leaves the text of an editable one to a field inside it.
        if not entries and (field := pyatspi.findDescendant(node, lambda part: part.getRoleName() == "text")):
            state.update({key: state_of(field)[key] for key in ("editable", "text")})
    return state


def box_of(node):
    if "Component" in node.get_interfaces():
        return list(node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS))


def overlap(a, b):
    left, top = max(a[0], b[0]), max(a[1], b[1])
    return [left, top, min(a[0] + a[2], b[0] + b[2]) - left, min(a[1] + a[3], b[1] + b[3]) - top]


def pages_in(node):
    """WebKitGTK shows a page inside containers that do not claim to be showing."""
    for child in children(node) if node.getRoleName() in CONTAINERS else []:
        if child.getRoleName() != "document web":
            yield from pages_in(child)
        elif child.getState().contains(pyatspi.STATE_SHOWING):
            yield child


def walk(node, clip, is_gtk4):
    try:
        entry = state_of(node)
        # GTK 4 calls only its windows showing. A widget shows there if it contains its own middle.
        if not (entry["showing"] or is_gtk4):
            for page in pages_in(node):
                yield from walk(page, clip, is_gtk4)
            return
        # A hidden column's header claims to be showing, but has no place.
        box = box_of(node) or (clip if node.childCount else [0, 0, 0, 0])
        entry.update(id=len(objects), box=box, isLeaf=node.childCount == 0, inView=min(overlap(box, clip or box)[2:]) > 1)
        if is_gtk4 and entry["inView"] and "Component" in node.get_interfaces():
            middle = box[0] + box[2] // 2, box[1] + box[3] // 2
            entry["showing"] = node.queryComponent().contains(*middle, pyatspi.WINDOW_COORDS)
        # It names a widget that has no label after its class.
        if is_gtk4 and re.match("(Gtk|Adw)[A-Z]", entry["name"]):
            entry["name"] = ""
        objects.append(node)
        yield entry
        # Swing may give its window no place.
        if ((not clip or entry["role"] in CLIPPING) and min(box[2:]) > 1) or entry["role"] == "list item":
            clip = overlap(box, clip or box)
        # The lists of menus and combo boxes are windows of their own.
        if entry["role"] not in WHOLES and (entry["role"] != "menu" or clip == box):
            for child in children(node):
                yield from walk(child, clip, is_gtk4)
    except (GLib.Error, NotImplementedError):
        return


def answer(request):
    if "read" in request:
        return [read(objects[id]) for id in request["read"]]
    windows = [window for app in children(pyatspi.Registry.getDesktop(0)) for window in children(app)]
    windows = [window for window in windows if is_open(window)]
    title, width, height = request["walk"]

    def unlikeness(window):
        box = box_of(window) or [0, 0, 0, 0]
        return not (window.name and title.startswith(window.name)), abs(box[2] - width) + abs(box[3] - height)

    window = min(windows, key=unlikeness, default=None)
    seen = list(walk(window, None, is_gtk4(window))) if window else []
    return [entry | {"isQt": window.getApplication().toolkitName == "Qt"} for entry in seen[:1]] + seen[1:]


def is_open(window):
    """GTK 4 may call an open dialog only visible."""
    return window.getState().contains(pyatspi.STATE_VISIBLE if is_gtk4(window) else pyatspi.STATE_SHOWING)


def is_gtk4(window):
    app = window.getApplication()
    return app.toolkitName.lower() == "gtk" and app.toolkitVersion.startswith("4")


def read(node):
    try:
        return state_of(node)
    except GLib.Error:
        return None


for line in sys.stdin:
    try:
        print(json.dumps(answer(json.loads(line))), flush=True)
    except GLib.Error:
        print("[]", flush=True)
