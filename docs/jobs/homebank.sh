#!/usr/bin/env bash
# Enters a list of records into HomeBank's open Add dialog. Run it again after any interruption.
# Usage: homebank.sh FILE, which holds JSON such as
#   [{"id": "t1", "Date": "03/04/26", "Amount": -12.5, "Account": "Bank", "Payment": "Cash", "Cleared": true}]
set -euo pipefail

jq -c '.[]' "$1" | while read -r row; do
  desktop fill --app HomeBank --from - --submit Add --once "$(jq -r .id <<<"$row")" <<<"$row"
done
