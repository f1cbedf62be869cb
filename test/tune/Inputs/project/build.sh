#!/bin/sh
set -e
echo >>builds
${LAUNCHER:-} uclang -O2 -c kernels.c
clang kernels.o harness.o -o program
./program built
