//go:build unix

package main

import (
	"database/sql"
	"fmt"
	"path/filepath"
)

// optunaSchema has the tables and the columns of Optuna's that tune reads.
const optunaSchema = `
CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL);
INSERT INTO alembic_version VALUES ('v3.2.0.a');
CREATE TABLE studies (study_id INTEGER PRIMARY KEY, study_name VARCHAR(512));
CREATE TABLE study_directions (direction VARCHAR(8), study_id INTEGER, objective INTEGER);
CREATE TABLE study_system_attributes (study_id INTEGER, "key" VARCHAR(512), value_json TEXT);
CREATE TABLE trials (trial_id INTEGER PRIMARY KEY, number INTEGER, study_id INTEGER, state VARCHAR(8),
	datetime_start DATETIME, datetime_complete DATETIME);
CREATE TABLE trial_params (param_id INTEGER PRIMARY KEY, trial_id INTEGER, param_name VARCHAR(512),
	param_value FLOAT, distribution_json TEXT);
CREATE TABLE trial_values (trial_id INTEGER, objective INTEGER, value FLOAT, value_type VARCHAR(7));
CREATE TABLE trial_intermediate_values (trial_id INTEGER, step INTEGER, intermediate_value FLOAT,
	intermediate_value_type VARCHAR(7));
CREATE TABLE trial_system_attributes (trial_id INTEGER, "key" VARCHAR(512), value_json TEXT);
CREATE TABLE trial_user_attributes (trial_id INTEGER, "key" VARCHAR(512), value_json TEXT);`

// An optunaFile is o.db in a project. Its methods add to the latest study, or to the latest trial.
type optunaFile struct {
	project
	db *sql.DB
}

func newOptunaFile(p project, directions ...string) optunaFile {
	db, err := sql.Open("sqlite3", filepath.Join(p.dir, "o.db")+"?_synchronous=OFF")
	p.check(err)
	p.Cleanup(func() { p.check(db.Close()) })
	db.SetMaxOpenConns(1)
	return optunaFile{project: p, db: db}.exec(optunaSchema).study("first", directions...)
}

func (f optunaFile) exec(statement string, args ...any) optunaFile {
	f.Helper()
	_, err := f.db.ExecContext(f.Context(), statement, args...)
	f.check(err)
	return f
}

const (
	latestStudy = `(SELECT max(study_id) FROM studies)`
	latestTrial = `(SELECT max(trial_id) FROM trials)`
)

func (f optunaFile) study(name string, directions ...string) optunaFile {
	f.exec(`INSERT INTO studies (study_name) VALUES (?)`, name)
	for i, direction := range directions {
		f.exec(`INSERT INTO study_directions VALUES (?, `+latestStudy+`, ?)`, direction, i)
	}
	return f
}

func (f optunaFile) trial(state string, values ...float64) optunaFile {
	f.exec(`INSERT INTO trials SELECT NULL, count(*), `+latestStudy+`, ?,
		'2024-05-01 10:00:00.250000', '2024-05-01 10:01:00.250000' FROM trials WHERE study_id = `+latestStudy, state)
	for i, value := range values {
		f.exec(`INSERT INTO trial_values VALUES (`+latestTrial+`, ?, ?, 'FINITE')`, i, value)
	}
	return f
}

func (f optunaFile) param(name string, internal float64, class, attributes string) optunaFile {
	described := fmt.Sprintf(`{"name": "%sDistribution", "attributes": {%s}}`, class, attributes)
	return f.exec(`INSERT INTO trial_params VALUES (NULL, `+latestTrial+`, ?, ?, ?)`, name, internal, described)
}

func (f optunaFile) float(name string, value float64) optunaFile {
	return f.param(name, value, "Float", `"step": null, "low": 0.0, "high": 1.0, "log": false`)
}

func (f optunaFile) int(name string, value, high int) optunaFile {
	return f.param(name, float64(value), "Int", fmt.Sprintf(`"log": false, "step": 1, "low": 1, "high": %d`, high))
}

func (f optunaFile) choice(name string, index int, choices string) optunaFile {
	return f.param(name, float64(index), "Categorical", `"choices": `+choices)
}

func (f optunaFile) report(step int, value float64) optunaFile {
	return f.exec(`INSERT INTO trial_intermediate_values VALUES (`+latestTrial+`, ?, ?, 'FINITE')`, step, value)
}

func (f optunaFile) attribute(key, json string) optunaFile {
	return f.exec(`INSERT INTO trial_user_attributes VALUES (`+latestTrial+`, ?, ?)`, key, json)
}

func (f optunaFile) constraints(json string) {
	f.exec(`INSERT INTO trial_system_attributes VALUES (`+latestTrial+`, 'constraints', ?)`, json)
}
