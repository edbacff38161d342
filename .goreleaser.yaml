# .ci/release runs this, with TUNE_VERSION from cmd/tune/version.txt.
version: 2
project_name: tune

snapshot:
  version_template: "{{ .Env.TUNE_VERSION }}"

builds:
  # Linked statically with musl, a binary needs nothing of the distribution.
  - &build
    id: linux
    main: ./cmd/tune
    targets: [linux_amd64_v1, linux_arm64_v8.0]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Arch "arm64" }}aarch64{{ else }}x86_64{{ end }}-linux-musl-gcc
    # Without a tag in git, Go would record a version 0.0.0 beside the real one.
    flags: [-trimpath, -buildvcs=false]
    # These keep out the parts of the C library that load other libraries.
    tags: [netgo, osusergo, sqlite_omit_load_extension]
    ldflags: [-s -linkmode=external -extldflags=-static]
    mod_timestamp: "{{ .CommitTimestamp }}"
    hooks:
      post:
        - .ci/notices {{ .Os }} {{ .Arch }} dist/notices/{{ .Os }}_{{ .Arch }}/NOTICES.txt
        - >-
          python3 python/build_backend/prebuilt.py {{ .Os }}/{{ .Arch }} "{{ .Path }}"
          dist/notices/{{ .Os }}_{{ .Arch }}/NOTICES.txt dist

  - <<: *build
    id: windows
    targets: [windows_amd64_v1]
    env:
      - CGO_ENABLED=1
      - CC=x86_64-w64-mingw32-gcc
    ldflags: [-s]

archives:
  - name_template: "tune_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - src: dist/notices/{{ .Os }}_{{ .Arch }}/NOTICES.txt
        strip_parent: true

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.whl

release:
  disable: true
