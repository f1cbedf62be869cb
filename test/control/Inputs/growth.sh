#!/usr/bin/env bash
# usage: growth.sh POLICY_FILE LIMITS COMPILER ARGUMENT...
# Checks that each of the limits holds as max_growth, and that the lowest has something to stop.
set -euo pipefail
policy=$1 command=("${@:3}")
read -ra limits <<<"$2"

text_with() {
  bash "$(dirname "$0")/with.sh" "$policy" "$1" "${command[@]}" -c -o "$policy.o"
  llvm-size "$policy.o" | awk 'NR == 2 { print $1 }'
}

base=$(text_with 'heuristic = false;')
growth=$(($(text_with '') - base))
echo "no limit: $growth bytes"
((growth > limits[0]))
for limit in "${limits[@]}"; do
  growth=$(($(text_with "max_growth = $limit;") - base))
  echo "max_growth = $limit: $growth bytes"
  ((growth <= limit))
done
