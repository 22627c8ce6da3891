description: >-
  A hook that writes a file. It finds the notes from any folder, touches
  nothing else, and has nothing to do the second time.
stages:
  - hook:
      event: edit
      cwd: notes
      edit: {path: notes/release.md, content: "# How we release\n"}
      changes:
        notes/INDEX.md:
          after: |
            - build.md: How we build
            - release.md: How we release
      converges: true
