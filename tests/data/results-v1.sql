-- SPDX-License-Identifier: GPL-2.0-only OR MIT
-- A results file of version 1, which every later pmcctl must read whole. It never changes.
PRAGMA application_id = 1347240770;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (run INTEGER PRIMARY KEY AUTOINCREMENT, uuid TEXT NOT NULL UNIQUE,
 created TEXT NOT NULL, pmcctl TEXT NOT NULL, point TEXT, options TEXT NOT NULL,
 workload TEXT NOT NULL, source TEXT, backend TEXT NOT NULL, conditions TEXT,
 host TEXT, kernel TEXT, cpu TEXT NOT NULL, cpu_number INTEGER, emulated INTEGER,
 compiler TEXT, flags TEXT, image_hash TEXT, input TEXT, input_hash TEXT,
 per TEXT NOT NULL, isolated INTEGER, first_operation INTEGER, operations INTEGER,
 copies INTEGER, repeats INTEGER, samples INTEGER, joules REAL, objectives INTEGER,
 rejected INTEGER, inserted INTEGER, replaced INTEGER, size INTEGER);
INSERT INTO runs VALUES(1,'d8d35832a2871600bca083f997548214','2027-01-04T19:44:34.370Z','0.1.0','c90d15f581c1a507d088ceb5251d00f9','--backend user --events time,comparisons --population points --repeat 3','list','list','user',NULL,'node1','6.12.0','AMD EPYC',0,0,'cc (Debian 12.2.0-14+deb12u1) 12.2.0','-O2','ed396c222ccfd4421d9134c5a8bf48fd','points','c4ee293e8f2ddf5606ec6a24a6aacd40','insert',0,0,6,0,3,6,NULL,2,2,3,1,3);
INSERT INTO runs VALUES(2,'844fd0d0532bdc723cb9e029615906e7','2027-01-04T19:44:34.370Z','0.1.0','6349003646c455d91d5ded52211958d2','--backend user --events time,comparisons --population points --repeat 3','array','array','user',NULL,'node1','6.12.0','AMD EPYC',0,0,'cc (Debian 12.2.0-14+deb12u1) 12.2.0','-O2','cde25cb2a620ac23d35d543ead89fc4b','points','c4ee293e8f2ddf5606ec6a24a6aacd40','insert',0,0,6,0,3,6,NULL,2,2,3,1,3);
CREATE TABLE settings (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
 name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (run, name)) WITHOUT ROWID;
INSERT INTO settings VALUES(1,'backend','user');
INSERT INTO settings VALUES(1,'events','time,comparisons');
INSERT INTO settings VALUES(1,'population','points');
INSERT INTO settings VALUES(1,'repeat','3');
INSERT INTO settings VALUES(2,'backend','user');
INSERT INTO settings VALUES(2,'events','time,comparisons');
INSERT INTO settings VALUES(2,'population','points');
INSERT INTO settings VALUES(2,'repeat','3');
CREATE TABLE events (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
 position INTEGER NOT NULL, event TEXT NOT NULL, portable_name TEXT, unit TEXT,
 encoding TEXT, scale REAL, overhead REAL, raw_repeats INTEGER, gaps INTEGER,
 total REAL, mean REAL, min REAL, q1 REAL, median REAL, q3 REAL, p99 REAL, max REAL,
 PRIMARY KEY (run, position)) WITHOUT ROWID;
INSERT INTO events VALUES(1,0,'time','time','ns','tsc',0.38518509082794960551,20.029624723053380819,3,0,200.29624723053382239,33.382707871755634698,10.014812361526690409,20.029624723053380819,20.029624723053380819,60.088874169160135354,70.103686530686829315,70.103686530686829315);
INSERT INTO events VALUES(1,1,'comparisons','comparisons','','cost',1.0,0.0,1,0,8.0,1.3333333333333332593,0.0,1.0,1.5,2.0,2.0,2.0);
INSERT INTO events VALUES(2,0,'time','time','ns','tsc',0.38518509082794960551,20.029624723053380819,3,0,160.23699778442704655,26.706166297404507758,10.014812361526690409,10.014812361526690409,15.022218542290035614,30.044437084580067677,80.118498892213523276,80.118498892213523276);
INSERT INTO events VALUES(2,1,'comparisons','comparisons','','cost',1.0,0.0,1,0,8.0,1.3333333333333332593,0.0,1.0,1.5,2.0,2.0,2.0);
CREATE TABLE generations (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
 position INTEGER NOT NULL, generation INTEGER, rejected INTEGER, inserted INTEGER,
 replaced INTEGER, size INTEGER, PRIMARY KEY (run, position)) WITHOUT ROWID;
INSERT INTO generations VALUES(1,0,0,1,2,0,2);
INSERT INTO generations VALUES(1,1,1,1,1,1,3);
INSERT INTO generations VALUES(2,0,0,1,2,0,2);
INSERT INTO generations VALUES(2,1,1,1,1,1,3);
CREATE TABLE arrays (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
 name TEXT NOT NULL, event TEXT NOT NULL, first INTEGER NOT NULL, type TEXT NOT NULL,
 data BLOB NOT NULL, UNIQUE (run, name, event, first));
INSERT INTO arrays VALUES(1,'repeat_totals','time',0,'f8',X'31c0ec2b8888664094f5cae2e6ca6c408cd578db7a096940');
INSERT INTO arrays VALUES(1,'values','time',0,'f8',X'4000913a600b4e40d6aa607c95073440d6aa607c950724407b95d4cca2865140d6aa607c95073440d6aa607c95073440');
INSERT INTO arrays VALUES(1,'raw','time',0,'i2',X'b60068004e00d00068006800ea0068006800040168006800d00068004e00ea0068006800');
INSERT INTO arrays VALUES(1,'repeat_totals','comparisons',0,'i1',X'08');
INSERT INTO arrays VALUES(1,'values','comparisons',0,'i1',X'000101020202');
INSERT INTO arrays VALUES(1,'raw','comparisons',0,'i1',X'000101020202');
INSERT INTO arrays VALUES(1,'outcomes','',0,'i1',X'010100020001');
INSERT INTO arrays VALUES(1,'sizes','',0,'i1',X'010202020203');
INSERT INTO arrays VALUES(2,'repeat_totals','time',0,'f8',X'd6aa607c9507644030c0ec2b8888664084b526d40e486540');
INSERT INTO arrays VALUES(2,'values','time',0,'f8',X'd6aa607c95075440d6aa607c95072440d6aa607c950724404000913a600b3e40d6aa607c95072440d6aa607c95073440');
INSERT INTO arrays VALUES(2,'raw','time',0,'i2',X'ea004e004e008200680068001e0168004e0082004e00680004014e004e009c004e006800');
INSERT INTO arrays VALUES(2,'repeat_totals','comparisons',0,'i1',X'08');
INSERT INTO arrays VALUES(2,'values','comparisons',0,'i1',X'000101020202');
INSERT INTO arrays VALUES(2,'raw','comparisons',0,'i1',X'000101020202');
INSERT INTO arrays VALUES(2,'outcomes','',0,'i1',X'010100020001');
INSERT INTO arrays VALUES(2,'sizes','',0,'i1',X'010202020203');
CREATE TABLE failures (created TEXT NOT NULL, point TEXT, host TEXT NOT NULL,
 source TEXT NOT NULL, options TEXT NOT NULL, message TEXT NOT NULL,
 UNIQUE (options, source, host) ON CONFLICT REPLACE);
INSERT INTO failures VALUES('2027-01-04T19:44:34.462Z','4175697f09814568924bd64a5cc42f2f','node1','crash.c','--backend user --operations 100','operation 0 crashed');
CREATE TABLE records (uuid TEXT NOT NULL UNIQUE, created TEXT NOT NULL,
 pmcctl TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, host TEXT, kernel TEXT,
 cpu TEXT, emulated INTEGER, data TEXT NOT NULL);
INSERT INTO records VALUES('8acb4d40aab8359eb63716e8271202c7','2027-01-04T19:44:34.512Z','0.1.0','survey','two sizes','node1','6.12.0','AMD EPYC',0,'{"limit":2.5,"rows":[{"size":1,"note":"=a,b"},{"size":2,"fits":true}]}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',2);
CREATE INDEX runs_by_point ON runs (point);
CREATE INDEX runs_by_options ON runs (options, source);
CREATE VIEW summary AS SELECT run, workload, event, unit, operations, repeats, overhead,
 gaps, total, mean, min, q1, median, q3, p99, max, objectives, rejected, inserted,
 replaced, size, backend, cpu, emulated, input, options
 FROM runs JOIN events USING (run);
COMMIT;
