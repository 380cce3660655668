#!/bin/sh
# Places an order on a page in Chromium, opens the 900th row of its table, and saves that table.
# Usage: chromium.sh PAGE FILE, where PAGE is the path or URL of order.html
set -eu

desktop open "$1" --app chromium
desktop type 'textField "Name"' "Zoë 你好" --app chromium --timeout 30s
printf 'correct horse' | desktop type Password --text-file - --secure --app chromium
desktop set Size Large --app chromium
desktop set "Gift wrap" on --app chromium
desktop set Quantity 7 --app chromium
desktop click 'button "Order"' --app chromium
desktop wait 'heading /^Thank you/' --app chromium

desktop click 'row "Item 900" > button' --app chromium
desktop wait 'heading "Opened Item 900"' --app chromium
desktop read 'table "Items"' --app chromium > "$2"
