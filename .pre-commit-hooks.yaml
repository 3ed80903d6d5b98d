- id: coremodels
  name: coremodels
  description: Refuses a commit that breaks what coremodels.yaml names.
  entry: packaging/pre-commit
  language: script
  pass_filenames: false
  always_run: true # or a commit that only deletes a schema would pass
