each: "*.md"
defaults:
  check: {markers: '\{(?<rule>spelling)\}'}
