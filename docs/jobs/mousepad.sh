#!/bin/sh
# Writes a letter in Mousepad, fills in a name with Find and Replace, and saves it.
# Usage: mousepad.sh FILE, an absolute path that does not exist yet
set -eu

desktop launch Mousepad
desktop type textField "Dear NAME, grüße!
Γειά σου, NAME. Привет!
你好 NAME 👩‍💻" --app Mousepad

desktop menu Mousepad Search "Find and Replace"
desktop type "Search for" NAME --app Mousepad
desktop type "Replace with" Zoë --app Mousepad
desktop set "Replace all in" on --app Mousepad
desktop click "Replace All" --app Mousepad
desktop click Close --app Mousepad

desktop menu Mousepad File "Save As"
desktop type 'textField "Name"' "$1" --app Mousepad
desktop click Save --app Mousepad
desktop wait 'dialog "Save As"' --gone --app Mousepad
desktop quit Mousepad
