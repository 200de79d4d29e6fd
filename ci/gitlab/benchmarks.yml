# Include from .gitlab-ci.yml, and add a nightly pipeline schedule. It needs a shell runner with
# the device, tagged "benchmarks".
.benchmarks:
  tags: [benchmarks]
  resource_group: benchmarks # One measurement at a time.
  timeout: 10h
  variables:
    GIT_DEPTH: "0" # Older commits are built too.
  before_script:
    - scripts/setup
    - cmake -B build

benchmark-gate:
  extends: .benchmarks
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - build/bin/fftrig ab "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD --markdown gate.md --junit gate.xml
  artifacts:
    when: always
    paths: [gate.md]
    reports:
      junit: gate.xml

benchmark-nightly:
  extends: .benchmarks
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    # The history is kept outside the workspace, which each checkout cleans.
    - build/bin/fftrig nightly --out "$HOME/fftrig-nightly"
  after_script:
    - cp -r "$HOME/fftrig-nightly/site" site
  artifacts:
    when: always
    paths: [site]
