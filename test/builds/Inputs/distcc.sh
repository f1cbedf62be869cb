#!/usr/bin/env bash
# Compiles through a distccd on loopback, and compares the objects with local ones.
#
# usage: distcc.sh BUILD_DIRECTORY
#
# The server is set to a policy of its own that does not exist. Under root it also runs as nobody,
# who cannot enter the project.
set -euxo pipefail
# shellcheck source=test/builds/Inputs/steps.sh
. "$(dirname "$0")/steps.sh"

top=$(mktemp -d -p /tmp) # Where the server can reach it.
trap 'kill "${server-}" || true; rm -rf "$top"' EXIT
cmake --install "$1" --prefix "$top/prefix"
chmod -R a+rX "$top"
echo "$top/prefix/bin/uclang" >"$top/commands"
port=$(free_port)
mkfifo "$top/log"
UCLANG_POLICY=/nonexistent DISTCC_CMDLIST=$top/commands TMPDIR=/tmp \
  distccd --daemon --no-detach --no-fork --user nobody --listen 127.0.0.1 --allow 127.0.0.1 \
  --port "$port" --lifetime 600 --log-stderr --log-level info 2>"$top/log" &
server=$!
exec 3<"$top/log"
grep -m 1 'listening on' <&3

export PATH=$top/prefix/bin:$PATH DISTCC_HOSTS=127.0.0.1:$port DISTCC_DIR=$top/state
export DISTCC_FALLBACK=0 DISTCC_SKIP_LOCAL_RETRY=1 DISTCC_BACKOFF_PERIOD=0 CCACHE_DIR=$top/cache
mkdir "$DISTCC_DIR"
enter_project "$top/private/project"
chmod 700 "$top/private"

# same COUNT ARGUMENT...: the server's object is the local one, with a loop unrolled by COUNT.
same() {
  uclang -O2 -c "${@:2}" -o local.o
  distcc uclang -O2 -c "${@:2}" -o remote.o
  cmp local.o remote.o
  unrolled remote.o "$1"
}

same 1 -Iinclude src/work.c
start_policies
same 2 -Iinclude src/work.c -MMD -MF work.d
grep -x src/uclang.cfg: work.d
same 2 -Iinclude "$PWD/src/work.c" --target=aarch64-linux-gnu
same 1 -Iinclude src/work.c --unroll-policy=none
policy named.cfg 8
same 8 -Iinclude src/work.c --unroll-policy=named.cfg
UCLANG_POLICY=named.cfg same 8 -Iinclude src/work.c

# Globs see real paths, in the project and out of it.
printf '#include "repeat.h"\nvoid use(int n) { repeat(n); }\n' >src/use.cpp
cp src/use.cpp src/use.c
ln -s include 'al"ias é'
mkdir ../outside && cp include/repeat.h ../outside
echo 'rules = ({ file = "include/*.h"; line = 5; count = 4; });' >uclang.cfg
same 4 '-Ial"ias é' src/use.c
same 1 -I../outside src/use.c
echo 'rules = ({ file = "../outside/"; count = 8; });' >uclang.cfg
same 8 -I../outside src/use.c
same 1 -Iinclude src/use.c
echo 'void tick(int) asm("tick");' >tick.h
same 8 -include tick.h -I../outside src/use.cpp

policy uclang.cfg 16
CCACHE_PREFIX=distcc ccache uclang -O2 -Iinclude -c src/work.c
unrolled work.o 16
# In its depend mode ccache sees nothing but the depfile of distcc's preprocessing.
export CCACHE_SLOPPINESS=include_file_mtime,include_file_ctime
for count in 2 8; do
  policy "by-$count.cfg" "$count"
  UCLANG_POLICY=by-$count.cfg CCACHE_DEPEND=1 CCACHE_PREFIX=distcc ccache uclang -O2 -Iinclude -MD -c src/work.c
  unrolled work.o "$count"
  grep -x "by-$count.cfg:" work.d
done
distcc uclang -E -Iinclude src/work.c | cmp - <(clang -E -Iinclude src/work.c)

# The server refuses what comes without its policy, and distcc then compiles it here.
clang -E -Iinclude src/work.c -o work.i
if distcc uclang -O2 -c work.i 2>errors; then exit 1; fi
unset DISTCC_FALLBACK DISTCC_SKIP_LOCAL_RETRY
same 16 work.i
same 16 -P -Iinclude src/work.c
