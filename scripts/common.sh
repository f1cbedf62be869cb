# shellcheck shell=bash
# Sourced by the other scripts: where things are, installing packages, building uclang, and
# counting results.
# LLVM_MAJOR chooses the LLVM, BUILD_DIR names the build directory and JOBS limits parallel work.
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
llvm=${LLVM_MAJOR:-22}
case $llvm in
22) build=$root/build ;;
19) build=$root/build-19 ;;
*) echo "error: LLVM_MAJOR is '$llvm', but must be 22 or 19" >&2 && exit 2 ;;
esac
build=$(realpath -m "${BUILD_DIR:-$build}")
jobs=${JOBS:-$(nproc)}

# apt_install PACKAGE...: installs those that are missing, through sudo unless run by root.
apt_install() {
  local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One unreachable third-party source fails the update, yet need not stop the installation.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" && return
  echo "error: could not install packages; as root, run: apt-get install ${missing[*]}" >&2
  return 1
}

# install_groups GROUP...: installs these groups of packages.txt.
install_groups() {
  local group packages wanted=()
  while read -r group packages; do
    [[ " $* " != *" $group "* ]] || read -ra wanted <<<"${wanted[*]} ${packages//@/$llvm}"
  done <"$root/scripts/packages.txt"
  apt_install "${wanted[@]}"
}

# build_uclang [CMAKE_OPTION...]: an existing build directory keeps its generator and compilers.
build_uclang() {
  CMAKE_GENERATOR=Ninja CC=clang-$llvm CXX=clang++-$llvm cmake -S "$root" -B "$build" \
    --log-level=WARNING -DUCLANG_LLVM_MAJOR="$llvm" -DUCLANG_PRECOMPILE=ON "$@" &&
    cmake --build "$build" -j "$jobs"
}

# conda_install DIRECTORY PACKAGE...: installs programs from conda-forge there, once.
conda_install() {
  [[ $(cat "$1/requested" 2>/dev/null) != "${*:2}" ]] || return 0
  rm -rf "$1"
  micromamba create -qy -p "$1" -c conda-forge "${@:2}" && echo "${*:2}" >"$1/requested"
}

passed=0 failed=0 skipped=0

# count_as_test COMMAND...
count_as_test() {
  if "$@"; then ((++passed)); else ((++failed)) && echo "FAIL: $*"; fi
}

# run_lit [LIT_OPTION...]: runs and counts the tests of $build. If lit itself fails, so does a test.
run_lit() {
  local results=$build/test-results.json status=0 failures
  : >"$results"
  lit-22 -j "$jobs" -sv -o "$results" "$@" "$build/test" || status=$?
  with_code() { grep -cE "^ *\"code\": \"($1)\"" "$results" || true; }
  failures=$(with_code 'FAIL|XPASS|UNRESOLVED|TIMEOUT')
  passed=$((passed + $(with_code 'PASS|FLAKYPASS|XFAIL')))
  skipped=$((skipped + $(with_code UNSUPPORTED)))
  failed=$((failed + (failures ? failures : status != 0)))
}

# Prints the closing line, and fails if a test did.
sum_up() {
  ((skipped == 0)) || echo "$skipped skipped"
  echo "$passed passed, $failed failed"
  ((failed == 0))
}
