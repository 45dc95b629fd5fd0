version: 2
project_name: lcp-configure

before:
  hooks:
    - go run ./cmd/manual bin/manual

builds:
  - main: ./cmd/lcp-configure
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X lcp-configure/cmd/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - go run ./cmd/wheel "{{ .Path }}" "{{ .Version }}" dist

# A later commit sorts higher, for Python's installers and for dpkg.
snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}+g{{ .ShortCommit }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - config/schema.json
      - { src: bin/manual/man/*, dst: man }
      - { src: bin/manual/completions/*, dst: completions }

nfpms:
  - formats: [deb]
    maintainer: The lcp-configure authors
    description: Wizard, doctor and launcher for the lcp MCP server
    license: MIT
    section: devel
    recommends: [python3]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/lcp-configure/copyright }
      - { src: docs/*.md, dst: /usr/share/doc/lcp-configure/ }
      - { src: docs/reference/*.md, dst: /usr/share/doc/lcp-configure/reference/ }
      - { src: config/schema.json, dst: /usr/share/lcp-configure/schema.json }
      - { src: bin/manual/man/*.1, dst: /usr/share/man/man1/ }
      - { src: bin/manual/completions/lcp-configure.bash, dst: /usr/share/bash-completion/completions/lcp-configure }
      - { src: bin/manual/completions/_lcp-configure, dst: /usr/share/zsh/vendor-completions/_lcp-configure }
      - { src: bin/manual/completions/lcp-configure.fish, dst: /usr/share/fish/vendor_completions.d/lcp-configure.fish }

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.whl

release:
  extra_files:
    - glob: dist/*.whl

changelog:
  disable: true
