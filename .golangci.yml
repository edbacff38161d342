version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, lll, misspell, nilerr, noctx, nolintlint, revive, rowserrcheck, unconvert, unparam, usetesting]
  settings:
    depguard: # the layers of docs/architecture.md: each is denied what stands above it or beside it
      rules:
        numerics:
          files: ["**/internal/{simd,tile,linalg,lbfgs,parallel,xmath,xslices}/**", "!$test"]
          deny:
            - pkg: github.com/tune/tune/kernels
            - pkg: github.com/tune/tune/surrogate
            - pkg: github.com/tune/tune/acquisition
            - pkg: github.com/tune/tune/bayesopt
            - pkg: github.com/tune/tune/storage
        kernels:
          files: ["**/kernels/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/surrogate
            - pkg: github.com/tune/tune/acquisition
            - pkg: github.com/tune/tune/bayesopt
            - pkg: github.com/tune/tune/storage
        gp:
          files: ["**/{surrogate,acquisition}/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/bayesopt
            - pkg: github.com/tune/tune/storage
        space:
          files: ["**/bayesopt/space/**", "!$test"]
          deny:
            - pkg: github.com/tune/tune/bayesopt$
            - pkg: github.com/tune/tune/bayesopt/history
            - pkg: github.com/tune/tune/bayesopt/internal/model
            - pkg: github.com/tune/tune/bayesopt/search
            - pkg: github.com/tune/tune/bayesopt/prune
            - pkg: github.com/tune/tune/bayesopt/analysis
            - pkg: github.com/tune/tune/storage
        history:
          files: ["**/bayesopt/history/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/bayesopt$
            - pkg: github.com/tune/tune/bayesopt/internal/model
            - pkg: github.com/tune/tune/bayesopt/search
            - pkg: github.com/tune/tune/bayesopt/prune
            - pkg: github.com/tune/tune/bayesopt/analysis
            - pkg: github.com/tune/tune/storage
        functions-of-a-snapshot:
          files: ["**/bayesopt/{internal/model,search,prune,analysis}/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/bayesopt$
            - pkg: github.com/tune/tune/bayesopt/search
            - pkg: github.com/tune/tune/bayesopt/prune
            - pkg: github.com/tune/tune/bayesopt/analysis
            - pkg: github.com/tune/tune/storage
        study:
          files: ["**/bayesopt/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/storage
        processes-and-text:
          files: ["**/cmd/tune/internal/{launch,metric,shell,text,tree}/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/bayesopt
            - pkg: github.com/tune/tune/storage
            - pkg: github.com/tune/tune/cmd/tune/internal/launch
            - pkg: github.com/tune/tune/cmd/tune/internal/metric
            - pkg: github.com/tune/tune/cmd/tune/internal/filewatch
            - pkg: github.com/tune/tune/cmd/tune/internal/program
            - pkg: github.com/tune/tune/cmd/tune/internal/sheet
            - pkg: github.com/tune/tune/cmd/tune/internal/optuna
            - pkg: github.com/tune/tune/cmd/tune/internal/report
            - pkg: github.com/tune/tune/cmd/tune/internal/page
            - pkg: github.com/tune/tune/cmd/tune/internal/config
            - pkg: github.com/tune/tune/cmd/tune/internal/service
        program:
          files: ["**/cmd/tune/internal/{program,filewatch}/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/storage
            - pkg: github.com/tune/tune/cmd/tune/internal/sheet
            - pkg: github.com/tune/tune/cmd/tune/internal/optuna
            - pkg: github.com/tune/tune/cmd/tune/internal/report
            - pkg: github.com/tune/tune/cmd/tune/internal/page
            - pkg: github.com/tune/tune/cmd/tune/internal/config
            - pkg: github.com/tune/tune/cmd/tune/internal/service
        files-in-and-out:
          files: ["**/cmd/tune/internal/{sheet,optuna,report,config}/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/cmd/tune/internal/report
            - pkg: github.com/tune/tune/cmd/tune/internal/page
            - pkg: github.com/tune/tune/cmd/tune/internal/config
            - pkg: github.com/tune/tune/cmd/tune/internal/service
        page:
          files: ["**/cmd/tune/internal/page/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/storage
            - pkg: github.com/tune/tune/cmd/tune/internal/config
            - pkg: github.com/tune/tune/cmd/tune/internal/service
        fronts:
          files: ["**/cmd/tune/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/storage
        rpc:
          files: ["**/cmd/tune/internal/rpc/*", "!$test"]
          deny:
            - pkg: github.com/tune/tune/storage
            - pkg: github.com/spf13
        service:
          files: ["**/cmd/tune/internal/service/*"]
          deny:
            - pkg: github.com/spf13
            - pkg: golang.org/x/term
    lll:
      line-length: 120
      tab-width: 4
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
