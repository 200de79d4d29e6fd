BEGIN TRANSACTION;
CREATE TABLE acceptances (
        benchmark INTEGER REFERENCES benchmarks, metric TEXT, kind TEXT,
        first_run INTEGER REFERENCES runs, last_run INTEGER REFERENCES runs, note TEXT,
        PRIMARY KEY (benchmark, metric, kind, first_run)) WITHOUT ROWID;
INSERT INTO "acceptances" VALUES(1,'time','step',5,5,'safer');
CREATE TABLE benchmarks (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
INSERT INTO "benchmarks" VALUES(1,'sort');
CREATE TABLE measurements (
        benchmark INTEGER REFERENCES benchmarks, run INTEGER REFERENCES runs,
        status TEXT NOT NULL, median_s REAL, plan_cold_s REAL, rel_l2_error REAL, error_bound REAL,
        PRIMARY KEY (benchmark, run)) WITHOUT ROWID;
INSERT INTO "measurements" VALUES(1,1,'ok',9.98163007129658420152e-10,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,2,'ok',1.00609304612299033164e-09,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,3,'ok',1.02203828075293568118e-09,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,4,'ok',9.90185431119469618762e-10,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,5,'ok',1.19395639833762812058e-09,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,6,'ok',1.20983859423971253056e-09,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,7,'ok',1.1995828310611911454e-09,0.14,1.0e-07,3.0e-07);
INSERT INTO "measurements" VALUES(1,8,'ok',1.19573669223818611621e-09,0.14,1.0e-07,3.0e-07);
CREATE TABLE runs (
        id INTEGER PRIMARY KEY, machine TEXT NOT NULL, commit_id TEXT NOT NULL, date TEXT NOT NULL,
        host TEXT, device TEXT, driver TEXT, build TEXT, residency TEXT,
        UNIQUE (machine, commit_id, date));
INSERT INTO "runs" VALUES(1,'m','c000','2026-01-01T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(2,'m','c001','2026-01-02T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(3,'m','c002','2026-01-03T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(4,'m','c003','2026-01-04T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(5,'m','c004','2026-01-05T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(6,'m','c005','2026-01-06T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(7,'m','c006','2026-01-07T00:00:00+00:00','box','','','','warm');
INSERT INTO "runs" VALUES(8,'m','c007','2026-01-08T00:00:00+00:00','box','','','','warm');
COMMIT;
PRAGMA application_id = 1179014226;
PRAGMA user_version = 1;
