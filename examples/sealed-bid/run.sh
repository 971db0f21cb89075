#!/usr/bin/env bash
# Compares two bidders' encrypted bids, lot by lot, under a key that neither can use alone.
# Run it in an empty folder, with hetool on the PATH. Each bidder has a folder, and post/ has what they send.
set -euo pipefail
here=$(realpath -- "$(dirname -- "$0")")
mkdir post east west

hetool paramgen --circuit "$here/auction.he" --parties east,west -o post/params.json
for bidder in east west; do
  hetool keygen --params post/params.json --party $bidder -o $bidder >&2
  cp $bidder/$bidder.round1 post
done
for bidder in east west; do
  hetool keygen --params post/params.json --party $bidder -o $bidder post/*.round1 >&2
  cp $bidder/$bidder.round2 post
done
for bidder in east west; do
  hetool combine --quiet --params post/params.json post/*.round1 post/*.round2 -o $bidder
done
hetool encrypt --key east/public.key --column lot:u8 "$here/east.csv" -o post/east.ct
hetool encrypt --key west/public.key "$here/west.csv" -o post/west.ct

auction=("$here/auction.he" east=post/east.ct west=post/west.ct --keep lot)
hetool eval "${auction[@]}" --key east/eval.key -o post/result.ct
for bidder in east west; do
  hetool approve "${auction[@]}" --key $bidder/eval.key --share $bidder/share.key --result post/result.ct \
    -o post/$bidder.part >&2
done
hetool decrypt post/result.ct --part post/east.part --part post/west.part
