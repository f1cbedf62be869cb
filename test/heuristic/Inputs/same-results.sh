#!/bin/bash
# usage: same-results.sh SCRATCH ARGUMENT...
# Builds a program with clang and with uclang for each target, and compares what the two print.
# TARGETS may name fewer.
set -euo pipefail
scratch=$1
shift
compiler=clang
[[ $* == *.cpp* ]] && compiler=clang++
for target in ${TARGETS:-x86-64 x86-64-v3 aarch64}; do
  flags=(--target=x86_64-linux-gnu -march="$target") run=()
  if [[ $target == aarch64 ]]; then
    flags=(--target=aarch64-linux-gnu) run=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
  elif [[ $target == x86-64-v3 ]] && ! grep -qw avx2 /proc/cpuinfo; then
    run=(qemu-x86_64 -cpu max)
  fi
  for each in "$compiler" "u$compiler"; do
    "$each" "${flags[@]}" -fverify-intermediate-code "$@" -lm -o "$scratch.$each"
    "${run[@]}" "$scratch.$each" >"$scratch.$each.out"
  done
  [[ -s $scratch.$compiler.out ]]
  diff "$scratch.$compiler.out" "$scratch.u$compiler.out" || { echo "on $target: $*" >&2; exit 1; }
done
