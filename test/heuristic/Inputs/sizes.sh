#!/bin/bash
# usage: sizes.sh OBJECT FUNCTION=BYTES...
# Fails unless each function is there and has at most that size.
set -euo pipefail
for limit in "${@:2}"; do
  size=$(llvm-nm -S -td "$1" | awk -v name="${limit%=*}" '$4 == name { print $2 + 0 }')
  ((size > 0 && size <= ${limit#*=})) || { echo "${limit%=*} has ${size:-no} bytes" >&2; exit 1; }
done
