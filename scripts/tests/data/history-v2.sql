BEGIN TRANSACTION;
CREATE TABLE acceptances (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT,
        first_run INTEGER REFERENCES runs, last_run INTEGER REFERENCES runs, note TEXT,
        PRIMARY KEY (benchmark, metric, kind, first_run)) WITHOUT ROWID;
CREATE TABLE benchmarks (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
INSERT INTO "benchmarks" VALUES(1,'sort<int>/(a|b)*[8] $HOME ''x''/iterations:1/manual_time');
INSERT INTO "benchmarks" VALUES(2,'hash/iterations:1/manual_time');
INSERT INTO "benchmarks" VALUES(3,'parse/iterations:1/manual_time');
CREATE TABLE commits (
        hash TEXT PRIMARY KEY, parents TEXT NOT NULL,
        subject TEXT NOT NULL, author TEXT NOT NULL, url TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "commits" VALUES('42a9d0ac9ea3b949ac0339636e92d150a45230ce','c9829e6817fa96476cca1bebd27cd580aec82739','Set the cost to 1.3','Toy','');
INSERT INTO "commits" VALUES('be3fada2f30b4a9b61061a3f242387bf973a8c0f','','Set the cost to 1.0','Toy','');
INSERT INTO "commits" VALUES('c9829e6817fa96476cca1bebd27cd580aec82739','be3fada2f30b4a9b61061a3f242387bf973a8c0f','Set the cost to 1.3','Toy','');
CREATE TABLE hashes (commit_id TEXT PRIMARY KEY, hash TEXT NOT NULL REFERENCES commits) WITHOUT ROWID;
INSERT INTO "hashes" VALUES('42a9d0ac9ea3b949ac0339636e92d150a45230ce','42a9d0ac9ea3b949ac0339636e92d150a45230ce');
INSERT INTO "hashes" VALUES('be3fada2f30b4a9b61061a3f242387bf973a8c0f','be3fada2f30b4a9b61061a3f242387bf973a8c0f');
CREATE TABLE baselines (run INTEGER PRIMARY KEY REFERENCES runs, library TEXT NOT NULL);
CREATE TABLE launches (run INTEGER PRIMARY KEY REFERENCES runs, launch TEXT NOT NULL);
INSERT INTO "launches" VALUES(1,'stream');
INSERT INTO "launches" VALUES(2,'stream');
CREATE TABLE measurements (
        benchmark INTEGER REFERENCES benchmarks, run INTEGER REFERENCES runs,
        status TEXT NOT NULL, median_s REAL, plan_cold_s REAL, rel_l2_error REAL, error_bound REAL,
        PRIMARY KEY (benchmark, run)) WITHOUT ROWID;
INSERT INTO "measurements" VALUES(1,1,'ok',0.001,NULL,1.0e-07,NULL);
INSERT INTO "measurements" VALUES(1,2,'ok',1.300000000000000374e-03,NULL,1.0e-07,NULL);
INSERT INTO "measurements" VALUES(2,1,'ok',0.002,NULL,1.0e-07,NULL);
INSERT INTO "measurements" VALUES(2,2,'ok',0.002,NULL,1.0e-07,NULL);
INSERT INTO "measurements" VALUES(3,1,'ok',0.003,NULL,1.0e-07,NULL);
INSERT INTO "measurements" VALUES(3,2,'ok',0.003,NULL,1.0e-07,NULL);
CREATE TABLE nights (
        date TEXT PRIMARY KEY, commit_id TEXT, outcome TEXT, headline TEXT,
        settings TEXT, is_hosted INTEGER, can_filter INTEGER);
INSERT INTO "nights" VALUES('2026-12-26T09:33:57.369149+00:00','be3fada2f30b4a9b61061a3f242387bf973a8c0f','passed','be3fada2f30b: 3 benchmarks, 0 suspects, 0 regressions, 0 failing, 0 inconclusive','fftrig.toml',0,1);
INSERT INTO "nights" VALUES('2026-12-26T09:33:58.074978+00:00','42a9d0ac9ea3b949ac0339636e92d150a45230ce','failed','42a9d0ac9ea3: 3 benchmarks, 1 suspect, 1 regression, 0 failing, 0 inconclusive','fftrig.toml',0,1);
CREATE TABLE regressions (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT, standing TEXT,
        good_run INTEGER REFERENCES runs, first_run INTEGER REFERENCES runs,
        last_run INTEGER REFERENCES runs, before REAL, after REAL, note TEXT,
        candidates TEXT, skipped TEXT, PRIMARY KEY (benchmark, metric, first_run));
INSERT INTO "regressions" VALUES(1,'time','step','open',1,2,2,1.00000000000000023765e-03,1.30000000000000059084e-03,'','c9829e6817fa96476cca1bebd27cd580aec82739','');
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, machine TEXT NOT NULL, commit_id TEXT NOT NULL, date TEXT NOT NULL,
        host TEXT, device TEXT, driver TEXT, build TEXT, residency TEXT,
        UNIQUE (machine, commit_id, date));
INSERT INTO "runs" VALUES(1,'m','be3fada2f30b4a9b61061a3f242387bf973a8c0f','2026-12-26T09:33:57.369149+00:00','box','','','debug','warm');
INSERT INTO "runs" VALUES(2,'m','42a9d0ac9ea3b949ac0339636e92d150a45230ce','2026-12-26T09:33:58.074978+00:00','box','','','debug','warm');
COMMIT;
PRAGMA application_id = 1179014226;
PRAGMA user_version = 2;
