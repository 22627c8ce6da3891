name: gateproof
description: Installs gateproof, runs a suite, and writes its matrix to the job summary
branding: {icon: check-square, color: green}
inputs:
  cases:
    description: The suite's folder
    default: cases
  args:
    description: More arguments for `gateproof run`, separated by spaces
    default: ""
  archive:
    description: A file that `make dist` built, to install in place of this version's release
    default: ""
  token:
    description: A token that may read gateproof's repository, if that is private
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      env:
        ARCHIVE: ${{ inputs.archive }}
        GH_TOKEN: ${{ inputs.token }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh"'
    - shell: bash
      env:
        CASES: ${{ inputs.cases }}
        ARGS: ${{ inputs.args }}
      run: set -f; gateproof run $ARGS -- "$CASES"
