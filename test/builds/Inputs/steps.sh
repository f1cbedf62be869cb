# shellcheck shell=bash
# Steps that the tests of builds share. The project has one loop, which calls tick(), so the calls
# in an object or a program tell which policy it was built under.
inputs=$(dirname "${BASH_SOURCE[0]}")

# enter_project DIRECTORY: makes a fresh copy there.
enter_project() {
  rm -rf "$1" && mkdir -p "$1" && cp -r "$inputs"/project/. "$1" && cd "$1" || return
}

# policy FILE COUNT: unrolls the loop of work() by COUNT. The pause gives the file a later time.
policy() {
  sleep 0.02
  echo "rules = ({ function = \"work\"; count = $2; });" >"$1"
}

calls() { llvm-objdump -dr "$1" | grep -cE 'R_[A-Z0-9_]+\s+tick|(callq|bl)\s.*<tick>'; }

# unrolled FILE COUNT: whether the loop was unrolled by COUNT, a power of two. An
# unrolled loop leaves a remainder, which has calls of its own.
unrolled() {
  local found
  found=$(calls "$1")
  ((found >= $2 && found < 2 * $2)) || { echo "$1 has $found calls; expected a count of $2" >&2; return 1; }
}

start_policies() { policy uclang.cfg 2 && echo 'inherit = true;' >src/uclang.cfg; }

# follows_policy PROGRAM COMMAND...: the command keeps the program up to date as a policy and the
# one that it inherits, which start_policies wrote, are edited and deleted.
follows_policy() {
  "${@:2}" && unrolled "$1" 2 && touch built &&
    "${@:2}" && test ! "$1" -nt built &&
    policy uclang.cfg 4 && "${@:2}" && unrolled "$1" 4 &&
    policy src/uclang.cfg 8 && "${@:2}" && unrolled "$1" 8 &&
    rm src/uclang.cfg && "${@:2}" && unrolled "$1" 4 &&
    rm uclang.cfg && "${@:2}" && unrolled "$1" 1
}

# Whether uclang finds its module for loop nests.
tiles() {
  printf '%s\n' 'void f(int n, float a[n][n]) {' '#pragma uclang loop tile(8, 8)' \
    'for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[j][i] *= 2; }' |
    uclang -O2 -Rpass=uclang -x c -c - -o /dev/null 2>&1 | grep 'remark: .*tiled'
}

on_aarch64() { qemu-aarch64 -L /usr/aarch64-linux-gnu "$@"; }

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }
