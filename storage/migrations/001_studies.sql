-- Both databases run this text. docs/storage.md describes the format.

CREATE TABLE tune_studies (
    name          TEXT   NOT NULL PRIMARY KEY,
    revision      BIGINT NOT NULL,
    memo          TEXT,
    memo_revision BIGINT NOT NULL
);

CREATE TABLE tune_definitions (
    study    TEXT    NOT NULL REFERENCES tune_studies (name),
    revision BIGINT  NOT NULL,
    position INTEGER NOT NULL,
    body     TEXT    NOT NULL,
    PRIMARY KEY (study, revision, position)
);

CREATE TABLE tune_trials (
    study    TEXT   NOT NULL REFERENCES tune_studies (name),
    revision BIGINT NOT NULL,
    number   BIGINT NOT NULL,
    state    TEXT   NOT NULL,
    params   TEXT   NOT NULL,
    metrics  TEXT   NOT NULL,
    detail   TEXT   NOT NULL,
    PRIMARY KEY (study, number)
);

CREATE INDEX tune_trials_by_revision ON tune_trials (study, revision);

CREATE TABLE tune_commits (
    study    TEXT   NOT NULL REFERENCES tune_studies (name),
    revision BIGINT NOT NULL,
    token    TEXT   NOT NULL,
    PRIMARY KEY (study, revision)
);
