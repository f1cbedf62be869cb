#!/usr/bin/env bash
# usage: with.sh POLICY_FILE SETTINGS COMPILER ARGUMENT...
set -euo pipefail
mkdir -p "$(dirname "$1")"
echo "defaults = { $2 };" >"$1"
exec "${@:3}" "--unroll-policy=$1"
