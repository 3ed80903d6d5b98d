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

reconcile:
  - {a: airbyte, b: snowflake, map: {public: RAW.SHOP}}
  - {a: snowflake, b: dbt}
  - {a: dbt, b: airflow}

severities:
  field-unmapped: info
