"""DuckDB and ClickHouse, each in a process that takes one statement or script a line."""

import contextlib
import json
import subprocess
import tempfile

from support import outside

DUCKDB = """
import duckdb, json, sys
for line in sys.stdin:
    is_fresh, script = json.loads(line)
    if is_fresh:
        database = duckdb.connect(config={"enable_external_access": False, "threads": 1})
    try:
        done = database.execute(script)
        print(json.dumps({"rows": done.fetchall() if done else []}, default=str), flush=True)
    except duckdb.Error as error:
        print(json.dumps({"error": str(error)}), flush=True)
"""
CLICKHOUSE = """
const session = new (require(process.argv[1]).Session)(process.argv[2]);
const lines = require("readline").createInterface({ input: process.stdin });
lines.on("close", () => session.cleanup());
lines.on("line", (line) => {
  const [isFresh, script] = JSON.parse(line);
  try {
    if (isFresh) {
      session.query("USE default");
      const made = "SELECT name FROM system.databases WHERE name NOT IN ('system', 'default') AND engine = 'Atomic'";
      for (const name of session.query(made, "TSV").split("\\n").filter(Boolean))
        session.query(`DROP DATABASE "${name}" SYNC`);
      session.query("SET fsync_metadata = 0; CREATE DATABASE t; USE t");
    }
    const rows = session.query(script, "JSONCompactEachRow").split("\\n").filter(Boolean).map(JSON.parse);
    console.log(JSON.stringify({ rows }));
  } catch (error) {
    console.log(JSON.stringify({ error: error.message }));
  }
});
"""


class Engine:
    def __init__(self, vendor, process):
        self.vendor, self.process = vendor, process

    def send(self, script, is_fresh=False):
        print(json.dumps([is_fresh, script]), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def query(self, script, is_fresh=False):
        answer = self.send(script, is_fresh)
        assert "error" not in answer, answer["error"] + "\n" + script
        return [tuple(row) for row in answer["rows"]]

    def load(self, script):
        """Runs the script in an empty database."""
        self.query(script, is_fresh=True)

    def takes(self, script):
        return "error" not in self.send(script)


@contextlib.contextmanager
def engine(vendor):
    with tempfile.TemporaryDirectory() as folder:
        if vendor == "duckdb":
            command = [outside.folder("COREMODELS_DUCKDB_BIN") / "python", "-X", "utf8", "-c", DUCKDB]
        else:
            command = ["node", "-e", CLICKHOUSE, outside.folder("COREMODELS_CLICKHOUSE_MODULES") / "chdb", folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=folder) as process:
            yield Engine(vendor, process)
