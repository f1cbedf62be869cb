# shellcheck shell=bash
# Sourced by the other scripts: where things are, installing packages, and building uclang.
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
    --log-level=WARNING -DUCLANG_LLVM_MAJOR="$llvm" "$@"
  cmake --build "$build" -j "$jobs"
}
