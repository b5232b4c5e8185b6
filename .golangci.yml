version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - exhaustive
    - gochecksumtype
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    errcheck:
      # These write to buffers whose Flush reports the first failure, or to memory.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    # A switch that gives formulas their meaning must name every kind; a default does not count.
    exhaustive:
      explicit-exhaustive-switch: true
      default-signifies-exhaustive: false
    gochecksumtype:
      default-signifies-exhaustive: false
  exclusions:
    presets:
      - comments
