ALTER TABLE customers ADD COLUMN email varchar(200) UNIQUE;
