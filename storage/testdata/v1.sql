
CREATE TABLE tune_commits (
    study text NOT NULL,
    revision bigint NOT NULL,
    token text NOT NULL
);

CREATE TABLE tune_definitions (
    study text NOT NULL,
    revision bigint NOT NULL,
    "position" integer NOT NULL,
    body text NOT NULL
);

CREATE TABLE tune_format (
    version integer NOT NULL
);

CREATE TABLE tune_studies (
    name text NOT NULL,
    revision bigint NOT NULL,
    memo text,
    memo_revision bigint NOT NULL
);

CREATE TABLE tune_trials (
    study text NOT NULL,
    revision bigint NOT NULL,
    number bigint NOT NULL,
    state text NOT NULL,
    params text NOT NULL,
    metrics text NOT NULL,
    detail text NOT NULL
);

INSERT INTO tune_commits (study, revision, token) VALUES ('every-kind', 1, '6FS5RJG36ZYQUBKCCZDCBLUJJZ');

INSERT INTO tune_definitions (study, revision, "position", body) VALUES ('every-kind', 1, 0, '{"parameters":[{"name":"x","type":"float","max":1,"default":0.5},{"name":"kind","type":"choice","values":["a","b é","=c"],"spellings":["a","b é","=c"],"default":"a"},{"name":"depth","type":"int","min":1,"max":8,"default":2},{"name":"fast","type":"bool","default":false},{"name":"rate","type":"float","min":0.0001,"max":0.1,"log":true,"default":0.01,"when":{"text":"kind == \"a\""}},{"name":"size","type":"choice","values":[16,32,64],"spellings":["16","32","64"],"ordered":true,"default":32}],"rules":[{"text":"depth * size \u003c= 256"}],"objectives":[{"name":"loss"}],"constraints":[{"metric":"latency","bound":55}],"seed":"1","program":{"dir":"/srv/campaign","folder":"/srv/campaign/tune.db-trials/every-kind","command":["./train.sh","{x}","{kind}","{trial.number}","{trial.seed}","{depth}","{fast}","{rate}","{size}"],"env":{"DEPTH":"{depth}"},"withheld_env":["MODE"],"digests":{"the variable MODE":"22c72aa8"},"bools":{"fast":{"if_true":"--fast","if_false":""}},"metrics":[{"name":"loss","take":"min"},{"name":"latency"}]}}');
INSERT INTO tune_definitions (study, revision, "position", body) VALUES ('every-kind', 1, 1, '{"parameters":[{"name":"x","type":"float","max":1,"default":0.5},{"name":"kind","type":"choice","values":["a","b é","=c"],"spellings":["a","b é","=c"],"default":"a"},{"name":"depth","type":"int","min":1,"max":12,"default":2},{"name":"fast","type":"bool","default":false},{"name":"rate","type":"float","min":0.0001,"max":0.1,"log":true,"default":0.01,"when":{"text":"kind == \"a\""}},{"name":"size","type":"choice","values":[16,32,64],"spellings":["16","32","64"],"ordered":true,"default":32}],"rules":[{"text":"depth * size \u003c= 256"}],"objectives":[{"name":"loss"}],"constraints":[{"metric":"latency","bound":55}],"seed":"1","program":{"dir":"/srv/campaign","folder":"/srv/campaign/tune.db-trials/every-kind","command":["./train.sh","{x}","{kind}","{trial.number}","{trial.seed}","{depth}","{fast}","{rate}","{size}"],"env":{"DEPTH":"{depth}"},"withheld_env":["MODE"],"digests":{"the variable MODE":"22c72aa8"},"bools":{"fast":{"if_true":"--fast","if_false":""}},"metrics":[{"name":"loss","take":"min"},{"name":"latency"}]}}');

INSERT INTO tune_format (version) VALUES (1);

INSERT INTO tune_studies (name, revision, memo, memo_revision) VALUES ('every-kind', 1, '{"whole":{"outcomes":[{"logs":[[0.14,-0.725,0.162,0.258,0.13,0.04,0.376,-0.182,-3.577,-10],[0.14,-0.598,0.138,0.325,0.149,0.077,0.393,-0.029,-3.87,-10.002],[0.535,0.138,0.086,0.634,0.442,0.388,0.665,0.43,-3.896,-10.004],[0.129,-0.882,0.107,0.178,0.066,-0.033,0.292,-0.19,-3.502,-10],[-3.934,-0.711,-0.506,-0.448,-0.517,-0.532,-0.457,1.16,-3.199,-10],[-10,0.097,0.097,0.097,0.097,0.097,0.097,-8,0.85,-10]],"champion":0,"turns":60},{"logs":[[0.222,0.399,0.021,0.684,0.505,0.458,0.702,-0.441,-4.006,-10.003],[0.206,0.243,-0.135,0.551,0.354,0.306,0.552,-0.461,-3.953,-10.005],[0.26,0.234,-0.062,0.542,0.317,0.291,0.536,-0.334,-3.708,-10.004],[0.183,0.294,-0.063,0.585,0.393,0.348,0.609,-0.401,-4.197,-10.008],[-3.902,-0.34,-0.357,-0.243,-0.261,-0.273,-0.272,1.085,-2.525,-10],[-10,0.097,0.097,0.097,0.097,0.097,0.097,-8,-0.283,-10]],"champion":3,"turns":60}],"crash":{"logs":[[0.656,1.371,-0.14,0.965,-0.062,0.589,1.095,-0.616,-5.594,-10.196]],"champion":0,"turns":10},"leader":5},"near":{"outcomes":null,"crash":{"logs":null,"champion":0,"turns":0},"leader":0}}', 1);

INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 1, 'complete', '{"depth":2,"fast":false,"kind":"a","rate":0.01,"size":32,"x":0.5}', '{"cpu_time":0.0348375,"latency":40,"loss":0.20718999999999999,"max_rss":2555904,"wall_time":0.2113286395}', '{"std_errs":{"cpu_time":0.0007074999999999997,"latency":0,"loss":0.002490000000000006,"max_rss":65536,"wall_time":0.00010142650000000142},"origin":"run","seed":582491348,"started":"2027-01-02T13:23:02.21Z","finished":"2027-01-02T13:23:02.64Z","repeats":[{"cpu_time":0.03413,"latency":40,"loss":0.20968,"max_rss":2490368,"wall_time":0.211430066},{"cpu_time":0.035545,"latency":40,"loss":0.2047,"max_rss":2621440,"wall_time":0.211227213}],"curves":{"loss":{"steps":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],"values":[1.14261,0.64254,0.47676,0.39959,0.34618,0.31,0.2849,0.26992,0.25958,0.24355,0.23557,0.23127,0.21714,0.21597,0.21489,0.20968]}},"units":{"latency":"ms","loss":""}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 2, 'complete', '{"depth":6,"fast":true,"kind":"=c","size":16,"x":0.7530351}', '{"cpu_time":0.03442,"latency":50.1,"loss":0.27222,"max_rss":2625536,"wall_time":0.214766221}', '{"std_errs":{"cpu_time":0.00026199999999999835,"latency":0,"loss":0.0002500000000000002,"max_rss":45055.99999999999,"wall_time":0.0008475540000000004},"excluded":true,"origin":"run","seed":1747256903,"started":"2027-01-02T13:23:02.642Z","finished":"2027-01-02T13:23:03.076Z","repeats":[{"cpu_time":0.034682,"latency":50.1,"loss":0.27197,"max_rss":2580480,"wall_time":0.213918667},{"cpu_time":0.034158,"latency":50.1,"loss":0.27247,"max_rss":2670592,"wall_time":0.215613775}],"curves":{"loss":{"steps":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],"values":[1.20926,0.7116,0.54657,0.45857,0.40983,0.38159,0.35552,0.33177,0.3196,0.31387,0.30371,0.28857,0.28994,0.27754,0.27197,0.27477]}},"changes":[{"time":"2027-01-02T13:23:09.271Z","cause":"excluded","state":"complete","params":{"depth":6,"fast":true,"kind":"=c","size":16,"x":0.7530351},"metrics":{"cpu_time":0.03442,"latency":50.1,"loss":0.27222,"max_rss":2625536,"wall_time":0.214766221},"std_errs":{"cpu_time":0.00026199999999999835,"latency":0,"loss":0.0002500000000000002,"max_rss":45055.99999999999,"wall_time":0.0008475540000000004}}]}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 3, 'stopped', '{"depth":3,"fast":false,"kind":"b é","size":64,"x":0.724744}', '{"cpu_time":0.001058,"loss":0.52307,"max_rss":2654208,"wall_time":0.028897831}', '{"reason":"stopped early at step 3","origin":"run","seed":1127178012,"started":"2027-01-02T13:23:03.079Z","finished":"2027-01-02T13:23:03.112Z","curves":{"loss":{"steps":[1,2,3],"values":[1.18334,0.6892,0.52307]}},"forecast":{"loss":0.24872000000000005}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 4, 'failed', '{"depth":5,"fast":true,"kind":"a","rate":0.004720547,"size":32,"x":0.2276091}', '{"cpu_time":0.001039,"max_rss":139264,"wall_time":0.001631754}', '{"reason":"exit status 3","origin":"run","seed":1221045881,"started":"2027-01-02T13:23:03.113Z","finished":"2027-01-02T13:23:03.117Z"}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 5, 'complete', '{"depth":2,"fast":true,"kind":"b é","size":32,"x":0.3118881}', '{"cpu_time":0.044886999999999996,"latency":32.5,"loss":0.069505,"max_rss":2600960,"wall_time":0.2284623895}', '{"std_errs":{"cpu_time":0.0013940000000000029,"latency":0,"loss":0.0011349999999999971,"max_rss":53247.99999999999,"wall_time":0.0001464485000000071},"origin":"run","seed":1439479453,"started":"2027-01-02T13:23:03.118Z","finished":"2027-01-02T13:23:03.58Z","repeats":[{"cpu_time":0.046281,"latency":32.5,"loss":0.06837,"max_rss":2547712,"wall_time":0.228608838},{"cpu_time":0.043493,"latency":32.5,"loss":0.07064,"max_rss":2654208,"wall_time":0.228315941}],"curves":{"loss":{"steps":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],"values":[1.00158,0.50198,0.34215,0.25493,0.2077,0.17139,0.14963,0.1299,0.11419,0.10435,0.09146,0.08941,0.08081,0.07233,0.07035,0.06837]}}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 6, 'complete', '{"depth":3,"fast":true,"kind":"b é","size":64,"x":0.3118881}', '{"cpu_time":0.041759000000000004,"latency":32.5,"loss":0.066565,"max_rss":2639872,"wall_time":0.226382595}', '{"std_errs":{"cpu_time":0.0020619999999999974,"latency":0,"loss":0.0005750000000000061,"max_rss":14335.999999999998,"wall_time":0.0008648069999999952},"origin":"run","seed":1967857619,"started":"2027-01-02T13:23:03.588Z","finished":"2027-01-02T13:23:04.048Z","repeats":[{"cpu_time":0.043821,"latency":32.5,"loss":0.06599,"max_rss":2625536,"wall_time":0.227247402},{"cpu_time":0.039697,"latency":32.5,"loss":0.06714,"max_rss":2654208,"wall_time":0.225517788}],"curves":{"loss":{"steps":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],"values":[1.00389,0.50243,0.33693,0.25304,0.20907,0.17444,0.14849,0.13092,0.11667,0.10026,0.09429,0.08645,0.08274,0.07834,0.069,0.06599]}},"confirmations":[{"time":"2027-01-02T13:23:07.167Z","subject":"9c571e68f543c89c","runs":6,"gain":0.13985999999999998,"low":0.13722,"high":0.1425,"significant":true,"recommended":[0.06536,0.068,0.06494,0.06979,0.0672,0.06638],"baseline":[0.20522,0.20786,0.2048,0.20965,0.20706,0.20624]}]}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 7, 'stopped', '{"depth":3,"fast":true,"kind":"b é","size":32,"x":0.1030461}', '{"cpu_time":0.000906,"loss":0.3739,"max_rss":2650112,"wall_time":0.02806601}', '{"reason":"stopped early at step 3","origin":"run","seed":1497918402,"started":"2027-01-02T13:23:04.061Z","finished":"2027-01-02T13:23:04.092Z","curves":{"loss":{"steps":[1,2,3],"values":[1.0421,0.54629,0.3739]}},"forecast":{"loss":0.10125499999999998}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 8, 'complete', '{"depth":1,"fast":true,"kind":"b é","size":64,"x":0.3118881}', '{"cpu_time":0.036685999999999996,"latency":32.5,"loss":0.069285,"max_rss":2516992,"wall_time":0.21116170550000002}', '{"std_errs":{"cpu_time":0.0006479999999999992,"latency":0,"loss":0.002845,"max_rss":112640,"wall_time":0.002097223500000009},"origin":"run","seed":1429925173,"started":"2027-01-02T13:23:04.098Z","finished":"2027-01-02T13:23:04.529Z","repeats":[{"cpu_time":0.036038,"latency":32.5,"loss":0.06644,"max_rss":2629632,"wall_time":0.209064482},{"cpu_time":0.037334,"latency":32.5,"loss":0.07213,"max_rss":2404352,"wall_time":0.213258929}],"curves":{"loss":{"steps":[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16],"values":[1.00551,0.50591,0.33678,0.25172,0.20315,0.17004,0.1517,0.13204,0.11338,0.10999,0.09788,0.08922,0.07745,0.07524,0.07281,0.06644]}}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 9, 'stopped', '{"depth":3,"fast":true,"kind":"b é","size":64,"x":0.0319104}', '{"cpu_time":0.00091,"loss":0.40726,"max_rss":2605056,"wall_time":0.027620646}', '{"reason":"stopped early at step 3","origin":"run","seed":783730667,"started":"2027-01-02T13:23:04.535Z","finished":"2027-01-02T13:23:04.567Z","curves":{"loss":{"steps":[1,2,3],"values":[1.07547,0.57481,0.40726]}},"forecast":{"loss":0.13461499999999998}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 10, 'stopped', '{"depth":3,"fast":true,"kind":"b é","size":64,"x":0.7001117}', '{"cpu_time":0.00099,"loss":0.49553,"max_rss":2592768,"wall_time":0.029161905}', '{"reason":"stopped early at step 3","origin":"run","seed":1027338342,"started":"2027-01-02T13:23:04.571Z","finished":"2027-01-02T13:23:04.605Z","curves":{"loss":{"steps":[1,2,3],"values":[1.1617,0.666,0.49553]}},"forecast":{"loss":0.22596}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 11, 'running', '{"depth":8,"fast":true,"kind":"b é","size":32,"x":0.1838113}', '{}', '{"origin":"run","seed":1507664129,"started":"2027-01-02T13:23:08.197Z","interruptions":1,"lease":{"process":"lab 088f55e6-c084-46f0-b2ee-b8a2dae252f9/pid:[4026531836] 2148 742170","nonce":"6557796131845834306","until":"2027-01-02T13:23:12.197Z"}}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 12, 'interrupted', '{"depth":5,"fast":false,"kind":"b é","size":32,"x":0.1335724}', '{}', '{"reason":"cancelled","origin":"run","seed":1615386134,"started":"2027-01-02T13:23:07.194Z","interruptions":1}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 13, 'complete', '{"depth":3,"fast":true,"kind":"b é","size":64,"x":0.2189417}', '{"latency":30,"loss":0.41}', '{"std_errs":{"loss":0.02},"origin":"ask","seed":928714189,"started":"2027-01-02T13:23:09.204Z","finished":"2027-01-02T13:23:09.251Z","changes":[{"time":"2027-01-02T13:23:09.251Z","cause":"amended","state":"complete","params":{"depth":3,"fast":true,"kind":"b é","size":64,"x":0.2189417},"metrics":{"latency":30,"loss":0.4}}]}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 14, 'failed', '{"depth":4,"fast":true,"kind":"=c","size":64,"x":0.3102325}', '{}', '{"reason":"marked as failed","origin":"ask","seed":632125388,"started":"2027-01-02T13:23:09.212Z","finished":"2027-01-02T13:23:09.26Z"}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 15, 'pending', '{"depth":9,"fast":true,"kind":"b é","size":16,"x":0.4029356}', '{}', '{"origin":"ask","seed":2142794685,"started":"2027-01-02T13:23:09.217Z"}');
INSERT INTO tune_trials (study, revision, number, state, params, metrics, detail) VALUES ('every-kind', 1, 16, 'complete', '{"depth":2,"fast":true,"kind":"a","rate":0.01,"size":16,"x":1.5}', '{"latency":80,"loss":1.7}', '{"origin":"add","seed":95256456,"started":"2027-01-02T13:23:09.289Z","finished":"2027-01-02T13:23:09.289Z"}');

ALTER TABLE ONLY tune_commits
    ADD CONSTRAINT tune_commits_pkey PRIMARY KEY (study, revision);

ALTER TABLE ONLY tune_definitions
    ADD CONSTRAINT tune_definitions_pkey PRIMARY KEY (study, revision, "position");

ALTER TABLE ONLY tune_format
    ADD CONSTRAINT tune_format_pkey PRIMARY KEY (version);

ALTER TABLE ONLY tune_studies
    ADD CONSTRAINT tune_studies_pkey PRIMARY KEY (name);

ALTER TABLE ONLY tune_trials
    ADD CONSTRAINT tune_trials_pkey PRIMARY KEY (study, number);

CREATE INDEX tune_trials_by_revision ON tune_trials USING btree (study, revision);

ALTER TABLE ONLY tune_commits
    ADD CONSTRAINT tune_commits_study_fkey FOREIGN KEY (study) REFERENCES tune_studies(name);

ALTER TABLE ONLY tune_definitions
    ADD CONSTRAINT tune_definitions_study_fkey FOREIGN KEY (study) REFERENCES tune_studies(name);

ALTER TABLE ONLY tune_trials
    ADD CONSTRAINT tune_trials_study_fkey FOREIGN KEY (study) REFERENCES tune_studies(name);

