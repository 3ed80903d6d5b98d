-- A ferry line's database, as a run of hand-written migrations leaves it.
BEGIN;
CREATE EXTENSION IF NOT EXISTS citext;
CREATE EXTENSION IF NOT EXISTS btree_gist;
CREATE SCHEMA IF NOT EXISTS crew;

DO $$ BEGIN
  CREATE TYPE sea_state AS ENUM ('calm', 'rough');
EXCEPTION WHEN duplicate_object THEN NULL;
END $$;
CREATE TYPE "date" AS ENUM ('it''s', 'été');
CREATE DOMAIN locode AS char(5) NOT NULL CHECK (VALUE ~ '^[A-Z]{5}$');
CREATE DOMAIN knots numeric(4,1) DEFAULT 12 CONSTRAINT slow_enough CHECK (VALUE BETWEEN 0 AND 60) CHECK (VALUE::text <> '13.0');
CREATE TYPE position_fix AS (lat double precision, lon double precision, note text COLLATE "C");
COMMENT ON DOMAIN locode IS 'A port''s code';
COMMIT;

create table Port (
  Code locode primary key,
  name varchar(80) not null unique check (name <> ''),
  contact citext,
  fix position_fix,
  berths int2[] not null default '{1,2}',
  /* a /* nested */ comment; with a semicolon */
  "Opened On" public."date",
  facts jsonb default '{"wifi": true}'::jsonb
);

CREATE SEQUENCE hull_numbers START 100 INCREMENT 5;
CREATE TABLE ships (
  id bigserial PRIMARY KEY,
  hull integer DEFAULT nextval('hull_numbers'),
  uid uuid NOT NULL DEFAULT gen_random_uuid(),
  title text,
  home locode REFERENCES port ON DELETE RESTRICT ON UPDATE CASCADE,
  speed knots,
  length_m real CHECK (length_m > 0),
  length_ft real GENERATED ALWAYS AS (length_m * 3.28) STORED,
  flags bit varying(8),
  refit interval day to second(0),
  scrap text,
  key text,
  CONSTRAINT named_or_numbered CHECK (title IS NOT NULL OR hull IS NOT NULL)
) WITH (fillfactor = 90);
ALTER TABLE ships RENAME TO ship;
ALTER TABLE ship RENAME COLUMN title TO name;
ALTER TABLE IF EXISTS ship DROP COLUMN scrap, ADD COLUMN IF NOT EXISTS built date, ALTER COLUMN key TYPE varchar(9) USING key::varchar(9);
ALTER TABLE ship ALTER built SET NOT NULL, ALTER built SET DEFAULT CURRENT_DATE;
CREATE UNIQUE INDEX ship_uid ON ship (uid);
CREATE UNIQUE INDEX ship_name ON ship (lower(name)) WHERE name IS NOT NULL;
CREATE INDEX ON ship USING hash (home);
CREATE INDEX ship_built ON ship (built DESC NULLS LAST) INCLUDE (name);

CREATE TABLE sailing (
  ship_id bigint NOT NULL REFERENCES ship (id) ON DELETE CASCADE,
  leaves timestamptz(0) NOT NULL DEFAULT now(),
  arrives timestamp(0) with time zone,
  sea sea_state DEFAULT 'calm',
  forecasts sea_state[],
  deck varchar(5) CHECK (deck IN ('upper', 'lower')),
  PRIMARY KEY (ship_id, leaves),
  CHECK (arrives > leaves)
) PARTITION BY RANGE (leaves);
CREATE TABLE sailing_old PARTITION OF sailing FOR VALUES FROM (MINVALUE) TO ('2020-01-01 00:00+00');
CREATE TABLE sailing_new PARTITION OF sailing DEFAULT;
ALTER TYPE sea_state ADD VALUE 'choppy' BEFORE 'rough';

CREATE TABLE crew.person (
  id integer GENERATED ALWAYS AS IDENTITY (START WITH 7) PRIMARY KEY,
  boss integer REFERENCES crew.person DEFERRABLE INITIALLY DEFERRED,
  mail text,
  phone text,
  CHECK (num_nonnulls(mail, phone) = 1)
);
CREATE TABLE crew.officer (rank smallint NOT NULL CHECK (rank BETWEEN 1 AND 4)) INHERITS (crew.person);
SET search_path = crew, public;
CREATE UNLOGGED TABLE ship (
  person_id integer NOT NULL REFERENCES person,
  leaves timestamptz(0),
  ship_id bigint,
  watch tstzrange,
  FOREIGN KEY (leaves, ship_id) REFERENCES sailing (leaves, ship_id) MATCH FULL,
  EXCLUDE USING gist (person_id WITH =, watch WITH &&)
);
RESET search_path;
CREATE TABLE port_copy (LIKE port INCLUDING ALL, copied_at timestamp);
CREATE TABLE dropped (x int);
DROP TABLE dropped;

COMMENT ON TABLE ship IS E'Two\nlines; one comment';
COMMENT ON COLUMN crew.ship.watch IS $$It's "on"$$;
CREATE VIEW fleet AS SELECT id, 'CREATE TABLE not_a_table (x int);' AS text FROM ship;
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS $body$
BEGIN
  CREATE TABLE IF NOT EXISTS not_a_table (x int);
  RETURN NEW;
END $body$;
CREATE TRIGGER touched BEFORE UPDATE ON ship FOR EACH ROW EXECUTE FUNCTION touch();
COPY port (code, name) FROM stdin;
NOBGO	Bergen's; CREATE TABLE not_a_table (
\.
