"""Throw-away database servers that listen on a socket in their own folder, and nowhere else."""

import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import psycopg2


@contextlib.contextmanager
def postgres_server():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    with tempfile.TemporaryDirectory() as folder:
        as_owner = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []  # it refuses to run as root
        if as_owner:
            shutil.chown(folder, "postgres")

        def run(program, *arguments):
            subprocess.run([*as_owner, programs / program, "-D", "data", *arguments], cwd=folder, check=True, capture_output=True)

        run("initdb", "-A", "trust", "-U", "tester", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync")
        run("pg_ctl", "-o", f"-k {folder} -c listen_addresses='' -c fsync=off", "-l", "log", "-w", "start")
        try:
            yield Postgres(programs, folder)
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


class Postgres:
    vendor = "postgres"

    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        connection = psycopg2.connect(host=folder, user="tester", dbname="postgres")
        connection.autocommit = True
        connection.set_client_encoding("UTF8")
        self.cursor = connection.cursor()

    def load(self, script):
        """Runs the script through psql, in an empty database."""
        schemas = self.query("SELECT oid::regnamespace FROM pg_namespace WHERE nspname !~ '^pg_|^information_schema$'")
        self.cursor.execute("".join(f"DROP SCHEMA {name} CASCADE;" for (name,) in schemas) + "CREATE SCHEMA public")
        self.run("psql", "-Xq", "-vON_ERROR_STOP=1", script=script)

    def dump(self):
        return self.run("pg_dump")

    def run(self, program, *arguments, script=""):
        command = [self.programs / program, "-h", self.folder, "-U", "tester", *arguments, "postgres"]
        done = subprocess.run(command, input=script.encode(), capture_output=True, env=os.environ | {"PGCLIENTENCODING": "UTF8"})
        assert done.returncode == 0, done.stderr.decode() + script
        return done.stdout.decode()

    def query(self, statement):
        self.cursor.execute(statement)
        return self.cursor.fetchall()

    def accepts(self, table, **row):
        """False only where a type or a constraint refuses the row."""
        columns = ", ".join(f'"{name}"' for name in row)
        try:
            self.cursor.execute(f'INSERT INTO "{table}" ({columns}) VALUES ({", ".join(["%s"] * len(row))})', list(row.values()))
        except (psycopg2.IntegrityError, psycopg2.errors.StringDataRightTruncation, psycopg2.errors.NumericValueOutOfRange):
            return False
        return True


@contextlib.contextmanager
def mysql_server(programs):
    with tempfile.TemporaryDirectory() as folder:
        server = [programs / "mysqld", "--no-defaults", f"--datadir={folder}/data", *(["--user=root"] if os.geteuid() == 0 else [])]
        subprocess.run([*server, "--initialize-insecure"], check=True, capture_output=True)
        quick = ["--skip-log-bin", "--innodb-flush-log-at-trx-commit=0", "--innodb-file-per-table=0", "--performance-schema=0"]
        local = [f"--socket={folder}/socket", "--skip-networking", "--mysqlx=OFF"]
        with subprocess.Popen([*server, *quick, *local], stderr=subprocess.DEVNULL) as process:
            try:
                while process.poll() is None and not Path(folder, "socket").exists():
                    time.sleep(0.1)
                yield MySql(programs, ["--no-defaults", "-S", f"{folder}/socket", "-uroot", "--default-character-set=utf8mb4"])
            finally:
                process.kill()


class MySql:
    vendor = "mysql"
    REFUSALS = ("1048", "1062", "1264", "1265", "1364", "1406", "1452", "3819")

    def __init__(self, programs, connection):
        self.programs, self.connection = programs, connection

    def run(self, script):
        return subprocess.run([self.programs / "mysql", *self.connection, "-N"], input=script, capture_output=True, text=True)

    def dump(self):
        command = [self.programs / "mysqldump", *self.connection, "--routines", "--skip-dump-date", "--set-gtid-purged=OFF", "t"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def query(self, statement):
        done = self.run("USE t; " + statement)
        assert done.returncode == 0, done.stderr
        return [tuple(line.split("\t")) for line in done.stdout.splitlines()]

    def load(self, script):
        done = self.run("DROP DATABASE IF EXISTS t; CREATE DATABASE t; USE t;\n" + script)
        assert done.returncode == 0, done.stderr + script

    def accepts(self, table, **row):
        def literal(value):
            if isinstance(value, str):
                return "'" + value.replace("\\", "\\\\").replace("'", "''") + "'"
            return "NULL" if value is None else str(value)

        columns = ", ".join(f"`{name}`" for name in row)
        done = self.run(f"INSERT INTO t.`{table}` ({columns}) VALUES ({', '.join(map(literal, row.values()))});")
        assert done.returncode == 0 or done.stderr.split()[1] in self.REFUSALS, done.stderr
        return done.returncode == 0
