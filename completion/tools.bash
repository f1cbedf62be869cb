# Bash completion for each of uclang's tools, under whose name this file is installed. Subcommands
# and options come from the tool's --help.

_uclang_tool() {
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword split choices=
  _init_completion -s || return
  if [[ $prev == --target ]]; then
    choices='x86_64 aarch64'
  elif [[ $prev == --fail-on ]]; then
    choices='unmet changed'
  elif [[ $split == true ]]; then
    choices=
  elif [[ $cur == -* ]]; then
    choices=$("$1" --help 2>&1 | grep -E '^ +-' | grep -oE -- '--[a-z][a-z-]*=?' | sort -u)
  elif ((cword == 1)); then
    choices=$("$1" --help 2>&1 | sed -nE 's/^(usage:)? +uclang-[a-z]+ ([a-z]+).*/\2/p')
  fi
  if [[ -z $choices ]]; then
    _filedir
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur")
  [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace 2>/dev/null
}

complete -F _uclang_tool "${BASH_SOURCE[0]##*/}"
