#!/usr/bin/env bash
# Three hospitals fit one model to their patients, who are made up. Any two of them can open a result.
# Run it in an empty folder, with hetool on the PATH. Each hospital has a folder, and post/ has what they send.
set -euo pipefail
here=$(realpath -- "$(dirname -- "$0")")
hospitals=(city county university)
mkdir post server "${hospitals[@]}"

# They agree on the columns first, so no one needs another's rows.
hetool paramgen --circuit logreg --set label=readmitted --rows 1000 \
  --column 'age:real[0,110]' --column 'stay:real[0,30]' --column readmitted:bool \
  --parties city,county,university --quorum 2 -o post/params.json
for hospital in "${hospitals[@]}"; do
  hetool keygen --params post/params.json --party "$hospital" -o "$hospital" >&2
  cp "$hospital/$hospital.round1" post
done
for hospital in "${hospitals[@]}"; do
  hetool keygen --params post/params.json --party "$hospital" -o "$hospital" post/*.round1 >&2
  cp "$hospital/$hospital.round2" post
done
for folder in server "${hospitals[@]}"; do
  hetool combine --quiet --params post/params.json post/*.round1 post/*.round2 -o "$folder"
done
for hospital in "${hospitals[@]}"; do
  hetool encrypt --key "$hospital/public.key" "$here/$hospital.csv" -o "post/$hospital.ct"
done

# From here on the county hospital is away. Exit status 6 asks for another round.
for folder in server city university; do
  hetool merge post/{city,county,university}.ct -o "$folder/patients.ct"
done
touch post/state
status=6
while ((status == 6)); do
  hetool eval logreg --key server/eval.key server/patients.ct --state post/state -o post/round.ct
  for hospital in city university; do
    hetool approve logreg --share "$hospital/share.key" --key "$hospital/eval.key" "$hospital/patients.ct" \
      --state post/state --result post/round.ct -o "post/$hospital.part" >&2
  done
  status=0
  hetool decrypt post/round.ct --part post/city.part --part post/university.part \
    --key city/public.key --next post/state || status=$?
done
exit $status
