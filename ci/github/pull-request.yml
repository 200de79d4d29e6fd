# Copy to .github/workflows/. It needs a runner of your own with the device.
name: Benchmark gate

on: pull_request

permissions:
  contents: read

jobs:
  gate:
    # This only spares the runner honest forks, since a fork can edit it away. See "Forks" in
    # docs/hosted-ci.md for the settings that protect a runner.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux]
    timeout-minutes: 240
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2 # The merge commit, and the target branch as its first parent.
      - run: scripts/setup && cmake -B build
      - name: Measure the merge against its target
        run: build/bin/fftrig ab HEAD^ HEAD --markdown gate.md --junit gate.xml
      - name: Show the verdict
        if: ${{ !cancelled() && hashFiles('gate.md') != '' }}
        run: cat gate.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate
          path: gate.*
