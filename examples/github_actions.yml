# Copy to .github/workflows/kernels.yml, and set the repository variables LOCKSTEP_URL and
# LOCKSTEP_COMMIT. Only the first run builds Lockstep.
name: kernels
on: [push, pull_request]
permissions:
  contents: read
  security-events: write

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4

      - uses: actions/cache/restore@v4
        id: installed
        with:
          path: ~/lockstep
          key: lockstep-${{ vars.LOCKSTEP_COMMIT }}
      - if: steps.installed.outputs.cache-hit != 'true'
        env:
          URL: ${{ vars.LOCKSTEP_URL }}
          COMMIT: ${{ vars.LOCKSTEP_COMMIT }}
        run: |
          git clone "$URL" "$RUNNER_TEMP/lockstep"
          git -C "$RUNNER_TEMP/lockstep" checkout "$COMMIT"
          "$RUNNER_TEMP/lockstep/scripts/install" ~/lockstep
      - if: steps.installed.outputs.cache-hit != 'true'
        uses: actions/cache/save@v4
        with:
          path: ~/lockstep
          key: lockstep-${{ vars.LOCKSTEP_COMMIT }}

      - run: |
          ~/lockstep/bin/lockstep verify . --baseline lockstep-baseline.json \
            --report lockstep.sarif --report lockstep.html

      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: lockstep
          path: lockstep.html
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: lockstep.sarif
