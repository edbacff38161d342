version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, misspell, nilerr, noctx, nolintlint, revive, rowserrcheck, unconvert, unparam, usetesting]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    staticcheck:
      checks: [all, -QF*] # those are matters of taste, and !(a < b) is not a >= b for a NaN
    nolintlint:
      require-explanation: true
      require-specific: true
      allow-unused: true # some apply on other systems only
  exclusions:
    rules:
      # Deferred clean-up of what was only read, or is thrown away.
      - linters: [errcheck]
        source: 'defer .*(Close|RemoveAll)\('
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tune/tune]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
