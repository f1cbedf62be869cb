#!/bin/sh
# A compiler whose programs print the wrong thing.
exec clang -Dprintf=puts "$@"
