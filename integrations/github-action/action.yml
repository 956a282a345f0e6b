name: Doorknock
description: Checks the links in a repository's documents or on a site, and marks the broken ones on their lines.
branding:
  icon: link
  color: green
inputs:
  args:
    description: What follows `doorknock check`. Quotes work as in a shell, but nothing is expanded.
    default: "."
  since:
    description: Report only what changed since this commit or branch. Empty checks everything.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."
  cache:
    description: Whether to keep `ok` answers between runs, which spares sites that answered within a day.
    default: "true"
  github-token:
    description: Lets links to GitHub be confirmed a hundred at a time. It is sent to api.github.com only.
    # An Enterprise Server's token must not leave that server.
    default: ${{ github.server_url == 'https://github.com' && github.token || '' }}
outputs:
  exit-code:
    description: 0 if no link fails, 1 if one does, and 2 if the check is not complete.
    value: ${{ steps.check.outputs.exit-code }}
runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        package-manager-cache: false
    - if: inputs.cache == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/doorknock
        key: doorknock-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: doorknock-${{ github.job }}-
    - id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs may hold a branch's name or other people's text, so they are never pasted into the script.
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SINCE: ${{ inputs.since }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        DOORKNOCK_STATE: ${{ runner.temp }}/doorknock
      run: bash "$GITHUB_ACTION_PATH/check.sh"
    - if: ${{ !cancelled() && inputs.cache == 'true' && steps.check.outputs.has-state == 'true' }}
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/doorknock
        key: doorknock-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
