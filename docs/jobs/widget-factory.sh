#!/bin/sh
# Sets a switch, a check button and an entry in GTK4's widget factory, and saves what they then read.
# Usage: widget-factory.sh FILE
set -eu

app=org.gtk.WidgetFactory4
# This app gives many controls no label, or the same one, so two are named by position.
switch='switch [nth=1]'
check='checkbox "checkbutton" [nth=2]'
entry='textField "Click icon to change mode"'

desktop launch $app
desktop set "$switch" on --app $app
desktop set "$check" on --app $app
desktop type "$entry" "Grüße 你好" --app $app

for control in "$switch" "$check" "$entry"; do
  desktop read "$control" --app $app
  echo
done > "$1"
