#!/bin/bash
# usage: as-clang.sh SCRATCH SETTINGS ARGUMENT...
# Succeeds if uclang, with these settings for its defaults, writes the object that clang does.
set -euo pipefail
scratch=$1
echo "defaults = { $2 };" >"$scratch.cfg"
shift 2
clang -c "$@" -o "$scratch.clang.o"
UCLANG_POLICY=$scratch.cfg uclang -c "$@" -o "$scratch.uclang.o"
cmp "$scratch.clang.o" "$scratch.uclang.o"
