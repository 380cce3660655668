#!/bin/sh
# Opens a file in FeatherPad and changes "quick" to "naïve". A second edit is thrown away at the prompt.
# Usage: featherpad.sh FILE, an absolute path
set -eu

desktop launch FeatherPad
desktop menu FeatherPad File Open
desktop type "File name" "$1" --app FeatherPad
desktop click 'dialog > button "Open"' --app FeatherPad
desktop wait tab --value "$(basename "$1")" --app FeatherPad

# The search bar has a text field too.
desktop select 'textField [nth=1]' quick --app FeatherPad
desktop insert naïve --app FeatherPad
desktop menu FeatherPad File Save

desktop insert " and unwanted" --app FeatherPad
desktop menu FeatherPad File Quit
desktop click "Discard changes" --app FeatherPad
