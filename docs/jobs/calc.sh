#!/bin/sh
# Adds up a column in LibreOffice Calc, prints the sum, and saves the sheet.
# Usage: calc.sh FILE, an absolute path that ends in .ods and does not exist yet
set -eu

calc=libreoffice-calc
desktop launch $calc

row=0
for number in 12 7.5 -3 25.5; do
  row=$((row + 1))
  desktop type "cell \"A$row\"" $number --app $calc
done
desktop type 'cell "A5"' "=SUM(A1:A4)" --app $calc
sum=$(desktop read 'cell "A5"' --app $calc)
echo "The sum is $sum"

desktop menu $calc File "Save As"
desktop type 'textField "Name"' "$1" --app $calc
desktop click 'dialog > button "Save"' --app $calc
desktop wait 'window /\.ods - /' --app $calc
