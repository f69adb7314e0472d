version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, nilerr, revive, rowserrcheck, unconvert, unparam, wastedassign]
  settings:
    errcheck:
      # Output goes through writers that keep their first error, and Close on a write path is checked by hand.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
