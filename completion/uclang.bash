# Bash completion for uclang and uclang++: clang completes its own options.

_uclang() {
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword
  _init_completion -n = || return
  if [[ $cur == --unroll-policy=* ]]; then
    cur=${cur#*=}
    _filedir cfg
    [[ none != "$cur"* ]] || COMPREPLY+=(none)
    return
  fi
  # clang takes the words with commas between them, and answers with a choice and its help per line.
  local question=${cur/=/=,} choice
  [[ $cur == -* ]] || question=$prev,$cur
  if [[ $question == -* ]]; then
    while IFS=$'\t' read -r choice _; do
      [[ -z $choice ]] || COMPREPLY+=("$choice")
    done < <("$1" "--autocomplete=$question" 2>/dev/null)
  fi
  [[ $cur != -* || --unroll-policy= != "$cur"* ]] || COMPREPLY+=(--unroll-policy=)
  if ((${#COMPREPLY[@]} == 0)); then
    cur=${cur#-*=}
    _filedir
  elif [[ ${COMPREPLY[*]} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
}

complete -F _uclang uclang uclang++
