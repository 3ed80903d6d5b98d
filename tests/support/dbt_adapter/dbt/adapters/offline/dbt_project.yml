name: dbt_offline
config-version: 2
