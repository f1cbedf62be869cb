#!/usr/bin/env bash
# Opens a page in headless Chromium, runs a script in it, and prints what that passes to say().
# Errors of the page and of the script are printed too, and fail the run.
#
# usage: browse.sh PAGE SCRIPT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

{
  cat "$1"
  echo '<script>'
  cat "$(dirname "$0")/user.js" "$2"
  echo 'say("finished");</script>'
} >"$work/page.html"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync "--user-data-dir=$work/profile" "--window-size=1400,900")
((EUID != 0)) || flags+=(--no-sandbox)
"${CHROMIUM:-chromium}" "${flags[@]}" --enable-logging=stderr --dump-dom "file://$work/page.html" \
  2>&1 >/dev/null | sed -n 's/^\[[^]]*:CONSOLE[^]]*\] "\(.*\)", source: .*/\1/p' | tee "$work/said"
grep -qx finished "$work/said" && ! grep -qE '^Uncaught|Content Security Policy' "$work/said"
