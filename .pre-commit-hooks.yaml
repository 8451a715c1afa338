- id: confc-lint
  name: confc lint
  description: Predicts what Slurm will make of the changed configurations.
  entry: tools/confc-hook lint --skip-other-files
  language: script
  files: |
    (?x)(^|/)(
      cluster\.ya?ml | \.confc\.yaml | (accounts|reservations)\.cfg | [^/]+\.(sh|lua) | slurmdbd\.conf[^/]+
      | ([^/]+\.conf | (topology|namespace|resources)\.yaml) (\.(j2|jinja2?|erb|epp|ww|gotmpl|tpl|tmpl|template))?
      | templates/(.+/)? ([^/]+\.ya?ml | (slurm|gres|cgroup|topology)\.conf\.[^/]+)
    )$
  require_serial: true

- id: confc-compile
  name: confc compile --check
  description: Fails when the files kept beside a spec are stale.
  entry: tools/confc-hook compile --check
  language: script
  files: (^|/)(cluster\.ya?ml|(topology|namespace|resources)\.yaml|(accounts|reservations)\.cfg|[^/]+\.(conf|sh|lua)|slurmdbd\.conf[^/]+)$
  require_serial: true

- id: confc-place
  name: confc place
  description: "Fails when a typical job no longer starts. Give `args: [CONFIG, --jobs, FILE, --against, OLD]`."
  entry: tools/confc-hook place
  language: script
  files: (^|/)(cluster\.ya?ml|topology\.yaml|(accounts|reservations)\.cfg|[^/]+\.conf)$
  pass_filenames: false
