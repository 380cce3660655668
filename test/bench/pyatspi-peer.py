"""Prints what one process shows, as a script on pyatspi would: role, name, states, bounds, actions, value."""

import json
import sys

import pyatspi

# A spreadsheet claims 2**31 - 1 children.
MOST_CHILDREN = 100_000


def describe(node, states):
    entry = {"role": node.getRoleName(), "name": node.name, "states": [int(s) for s in states.getStates()]}
    interfaces = node.get_interfaces()
    if "Component" in interfaces:
        entry["bounds"] = list(node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS))
    if "Action" in interfaces:
        action = node.queryAction()
        entry["actions"] = [action.getName(index) for index in range(action.nActions)]
    if "Value" in interfaces:
        entry["value"] = node.queryValue().currentValue
    elif "Text" in interfaces:
        entry["value"] = node.queryText().getText(0, -1)
    return entry


def showing(parent):
    if parent.childCount > MOST_CHILDREN:
        return
    for node in parent:
        states = node and node.getState()
        if states and states.contains(pyatspi.STATE_SHOWING):
            yield describe(node, states)
            yield from showing(node)


apps = [app for app in pyatspi.Registry.getDesktop(0) if app and app.get_process_id() == int(sys.argv[1])]
json.dump([entry for app in apps for entry in showing(app)], sys.stdout)
