graph: baseline.jsonl

estates:
  airbyte:
    artifacts: {catalog: catalog.json}
  snowflake:
    artifacts: {columns: columns.csv, primary_keys: primary_keys.csv}
  dbt:
    artifacts: {manifest: manifest.json}
  airflow:
    artifacts: {dags: dags.json, tasks: tasks.json, datasets: assets.json}

severities:
  field-unmapped: info
