#!/usr/bin/env bash
# A tally of three districts' ballots, under a key that takes all three to use.
# Run it in an empty folder, with hetool on the PATH. Each district has a folder, and post/ has what they send.
set -euo pipefail
here=$(realpath -- "$(dirname -- "$0")")
districts=(north south island)
mkdir post counter "${districts[@]}"

hetool paramgen --circuit "$here/tally.he" --parties north,south,island -o post/params.json
for district in "${districts[@]}"; do
  hetool keygen --params post/params.json --party "$district" -o "$district" >&2
  cp "$district/$district.round1" post
done
for district in "${districts[@]}"; do
  hetool keygen --params post/params.json --party "$district" -o "$district" post/*.round1 >&2
  cp "$district/$district.round2" post
done
for folder in counter "${districts[@]}"; do
  hetool combine --quiet --params post/params.json post/*.round1 post/*.round2 -o "$folder"
done

for district in "${districts[@]}"; do
  hetool encrypt --key "$district/public.key" "$here/$district.csv" -o "post/$district.ct"
done
hetool merge post/{north,south,island}.ct -o counter/ballots.ct
hetool eval "$here/tally.he" --key counter/eval.key counter/ballots.ct -o post/tally.ct

# Each district counts again, and helps to open only what it gets itself.
for district in "${districts[@]}"; do
  hetool merge post/{north,south,island}.ct -o "$district/ballots.ct"
  hetool approve "$here/tally.he" --share "$district/share.key" --key "$district/eval.key" "$district/ballots.ct" \
    --result post/tally.ct -o "post/$district.part" >&2
done
hetool decrypt post/tally.ct --part post/north.part --part post/south.part --part post/island.part
