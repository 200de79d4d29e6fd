# Copy to .github/workflows/. It needs a runner of your own with the device.
name: Nightly benchmarks

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: benchmarks

jobs:
  nightly:
    runs-on: [self-hosted, linux]
    timeout-minutes: 600
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Suspects are measured against older commits.
      - run: scripts/setup && cmake -B build
      - name: Measure and judge
        # The history is kept outside the workspace, which each checkout cleans.
        run: |
          echo "SITE=$HOME/fftrig-nightly/site" >> "$GITHUB_ENV"
          build/bin/fftrig nightly --out "$HOME/fftrig-nightly"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: site
          path: ${{ env.SITE }}
