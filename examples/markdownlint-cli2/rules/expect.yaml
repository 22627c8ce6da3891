description: Each file says on its own lines what is found there.
each: "*.md"
defaults:
  check: {markers: '\{(?<rule>MD\d+)(:(?<line>[-+]?\d+))?\}', reporting: 0}
rows:
  short-lines.md:
    project: {.markdownlint.json: '{"MD013": {"line_length": 20}}'}
