version: 2
project_name: binspect

before:
  hooks:
    - rm -rf .cache/release
    - go run -tags manpages ./cmd/binspect .cache/release
    - go run ./tools/releasedocs .cache/release/doc

builds:
  - main: ./cmd/binspect
    env:
      # pflag imports net, which would otherwise link the C library.
      - CGO_ENABLED=0
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }} -X main.commit={{ .FullCommit }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - src: .cache/release/doc
        dst: .
      - src: .cache/release/completions/*
        dst: completions
        strip_parent: true
      - src: .cache/release/man/*
        dst: man
        strip_parent: true
      - src: internal/spirv/grammar/LICENSE
        dst: LICENSE.khronos

nfpms:
  - formats: [deb, rpm]
    maintainer: The binspect maintainers
    description: Inspector for SPIR-V and BEF files
    section: devel
    suggests: [graphviz]
    contents:
      - src: .cache/release/completions/binspect.bash
        dst: /usr/share/bash-completion/completions/binspect
      - src: .cache/release/completions/binspect.fish
        dst: /usr/share/fish/vendor_completions.d/binspect.fish
      - src: .cache/release/completions/_binspect
        dst: /usr/share/zsh/vendor-completions/_binspect
        packager: deb
      - src: .cache/release/completions/_binspect
        dst: /usr/share/zsh/site-functions/_binspect
        packager: rpm
      - src: .cache/release/man/*
        dst: /usr/share/man/man1/
      - src: .cache/release/doc
        dst: /usr/share/doc/binspect
        type: tree
      - src: internal/spirv/grammar/LICENSE
        dst: /usr/share/doc/binspect/LICENSE.khronos

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ incpatch .Version }}-snapshot.{{ .ShortCommit }}"

release:
  github:
    owner: binspect
    name: binspect
