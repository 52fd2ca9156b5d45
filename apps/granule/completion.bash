# shellcheck shell=bash
# Completes granule's commands and options from its --help, and all else as file names.
_granule() {
  local granule=${1/#\~/$HOME} word=$2 choices=''
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$granule" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
  elif [[ $word == -* && " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]]; then
    choices=$("$granule" "${COMP_WORDS[1]}" --help 2>/dev/null |
      sed -n 's/^  \(-.,\|   \) \(--[a-z0-9-]\+\).*/\2/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _granule granule
