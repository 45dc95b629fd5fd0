version: "2"
run:
  build-tags: [real]
  allow-parallel-runners: true
formatters:
  enable: [gofumpt, gci]
  settings:
    gofumpt:
      module-path: lcp-configure
    gci:
      sections: [standard, default, prefix(lcp-configure)]
linters:
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - modernize
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    # Imports run one way: cmd > tui > plugin > probe/repair > probe/doctor > probe/install, probe/proof > probe > config.
    depguard:
      rules:
        config:
          files: ["${base-path}/config/**"]
          deny:
            - pkg: lcp-configure/probe
            - pkg: lcp-configure/plugin
            - pkg: lcp-configure/tui
            - pkg: lcp-configure/cmd
        probe:
          files: ["${base-path}/probe/**"]
          deny:
            - pkg: lcp-configure/plugin
            - pkg: lcp-configure/tui
            - pkg: lcp-configure/cmd
        below-repair:
          files: ["${base-path}/probe/**", "!${base-path}/probe/repair/**"]
          deny:
            - pkg: lcp-configure/probe/repair
        below-doctor:
          files: ["${base-path}/probe/**", "!${base-path}/probe/repair/**", "!${base-path}/probe/doctor/**"]
          deny:
            - pkg: lcp-configure/probe/doctor
        below-install-and-proof:
          files: ["${base-path}/probe/**", "!${base-path}/probe/{repair,doctor}/**", "!$test"]
          deny:
            - pkg: lcp-configure/probe/install
            - pkg: lcp-configure/probe/proof
        plugin:
          files: ["${base-path}/plugin/**"]
          deny:
            - pkg: lcp-configure/tui
            - pkg: lcp-configure/cmd
        tui:
          files: ["${base-path}/tui/**"]
          deny:
            - pkg: lcp-configure/cmd
        product:
          files: ["!$test", "!**/*test/**", "!**/cmd/demo/**", "!**/cmd/bench/**"]
          deny:
            - pkg: lcp-configure/probe/probetest
              desc: the stand-in is for tests, the benchmark and the demo
        everywhere:
          deny:
            - pkg: charm.land/lipgloss/v2/compat
              desc: it queries the terminal at start-up
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|os\.(Getenv|LookupEnv|Environ|ExpandEnv|Getwd|UserHomeDir|UserCacheDir|UserConfigDir|Stdout|Stderr|Stdin)|exec\.LookPath)$
          msg: below cmd and tui, take a host.Host and streams as values
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|^tui/|_test\.go$|test/)
        linters: [forbidigo]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
