#!/usr/bin/env bash
# usage: completion.sh HEDDLE COMPLETION
# Calls the completion as bash does, and compares what it offers.
heddle=$1
source "$2" || exit 1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit 1
mkdir more
printf 'const N = 2;\nconst FIXED = false;\n' >'my model.hed'
touch my.jsonl

status=0
offers() {  # WANTED WORD...
  COMP_WORDS=("$heddle" "${@:2}")
  COMP_CWORD=$(($# - 1))
  "$(complete -p heddle | cut -d ' ' -f 3)" "$heddle" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  local got
  got=$(printf '%s\n' "${COMPREPLY[@]}" | LC_ALL=C sort | paste -sd ,)
  [[ $got == "$1" ]] && return
  echo "heddle ${*:2}: wanted '$1', got '$got'"
  status=1
}

offers grade,granularity,graph gr
offers --version --v
offers --max-memory,--max-states,--max-time check --max
offers --feedback grade --f
offers ignore,report check --races ''
offers ignore check --races = i
offers pool,priority-queue history --type p
offers mutex history --type m
offers cas-register,counter history --type c
offers --initial history --i
offers auto,no,yes history --keyed ''
offers sharing,symmetry check --reduce s
offers '' check --jobs ''
offers 'more,my model.hed' check m
offers 'more,my model.hed' check --json m
offers 'more,my model.hed,my.jsonl' history m
offers 'more,my model.hed,my.jsonl' check --html m
offers more grade --feedback m
offers FIXED=,N= check 'my model.hed' -D ''
offers '' nonsense --
exit $status
