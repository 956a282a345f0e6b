#!/usr/bin/env bash
# The Action's own step. It must also run on the Bash 3.2 of macOS.
set -euo pipefail

report() {
  echo "exit-code=$?" >>"$GITHUB_OUTPUT"
  if [[ -d $DOORKNOCK_STATE ]]; then echo has-state=true >>"$GITHUB_OUTPUT"; fi
}
trap report EXIT

# xargs splits at spaces and honours quotes, and unlike eval it runs nothing.
words=$(xargs printf '%s\n' <<<"$INPUT_ARGS") || exit 2
command=(check)
while IFS= read -r word; do
  if [[ -n $word ]]; then command+=("$word"); fi
done <<<"$words"

# GitHub gives all zeros as the commit before a new branch's first push.
if [[ ! $INPUT_SINCE =~ ^0*$ ]]; then
  since=$INPUT_SINCE
  # A checkout has one commit by default. A whole history must stay whole.
  if ! git rev-parse --quiet --verify --end-of-options "$since^{commit}" >/dev/null; then
    fetch=(git fetch --quiet --no-tags)
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then fetch+=(--depth=1); fi
    if "${fetch[@]}" --end-of-options origin "${since#origin/}"; then since=$(git rev-parse FETCH_HEAD); fi
  fi
  command+=(--since "$since")
fi

node "$GITHUB_ACTION_PATH/../../scripts/from-clone.mjs" "${command[@]}"
