# A library's database, as a run of hand-written migrations leaves it.
/*!40101 SET NAMES utf8mb4 */;
SET FOREIGN_KEY_CHECKS = 0;
DROP TABLE IF EXISTS loans, `book`;

CREATE TABLE loans (
  id SERIAL,
  book_id INT(10) UNSIGNED NOT NULL,
  member CHAR(8) CHARACTER SET ascii NOT NULL,
  lent DATETIME(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3),
  due DATE DEFAULT (CURRENT_DATE),
  returned DATE,
  touched TIMESTAMP NULL DEFAULT NULL ON UPDATE CURRENT_TIMESTAMP,
  CONSTRAINT lent_book FOREIGN KEY (book_id) REFERENCES book (id) ON DELETE CASCADE ON UPDATE CASCADE,
  CHECK (returned >= due)
) ENGINE = InnoDB COMMENT = 'Who has what; it\'s "live"';

create table if not exists `book` (
  `id` int unsigned not null auto_increment comment 'c:\\new',
  `title` varchar(300) collate utf8mb4_bin not null default "untitled",
  `key` tinytext,
  `blurb` text,
  `cover` enum('hard','soft','it''s') default 'soft',
  `tags` set('new','rare') not null default '',
  `pages` smallint(4) unsigned zerofill check (pages > 0),
  `price` decimal(6,2) unsigned default '9.50',
  `gross` decimal(7,2) as (price * 1.2) stored not null,
  `in_print` tinyint(1) not null default 1,
  `signed` bit(1) default b'0',
  `printed` year,
  `details` json,
  `2nd hand` mediumint,
  `größe` float(5,2),
  primary key (`id`) using btree,
  unique key `title` (`title`(40)),
  key by_cover (cover, printed desc) comment 'for the shelf list',
  fulltext key words (blurb)
) engine=InnoDB auto_increment=50 default charset=utf8mb4;

CREATE TABLE member (
  card CHAR(8) CHARACTER SET ascii NOT NULL PRIMARY KEY,
  name VARCHAR(40),
  scrap BLOB,
  KEY title (name)
);
ALTER TABLE member
  CHANGE name full_name VARCHAR(60) NOT NULL COMMENT 'As on the card',
  DROP COLUMN scrap,
  ADD joined DATE AFTER card,
  ADD COLUMN mail VARCHAR(90) FIRST,
  ADD UNIQUE INDEX (mail);
ALTER TABLE loans ADD FOREIGN KEY (member) REFERENCES member (card), MODIFY returned DATE NULL;
RENAME TABLE loans TO loan;
CREATE INDEX by_due ON loan (due);
CREATE TABLE visit (day DATE NOT NULL, count INT) PARTITION BY HASH (MONTH(day)) PARTITIONS 2;
CREATE TABLE old_member LIKE member;

LOCK TABLES member WRITE;
INSERT INTO member (card, full_name) VALUES ('A1', 'O\'Hara; CREATE TABLE not_a_table (');
UNLOCK TABLES;
DELIMITER $$
CREATE PROCEDURE tidy() BEGIN
  CREATE TABLE not_a_table (x INT);
  IF 1 THEN DELETE FROM loan; END IF;
END$$
DELIMITER ;
CREATE VIEW late AS SELECT id FROM loan WHERE returned IS NULL;
