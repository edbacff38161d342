package config

import (
	"maps"
	"slices"
	"time"
)

// The limits of counts, far above common use.
const (
	mostTrials  = 10_000_000
	mostWorkers = 10_000
	mostRepeats = 1000
)

// keys are read in this order, which puts each after those that it depends on.
var keys = []key[Campaign]{
	// Which study is meant: the placeKeys.
	{
		name:  "name",
		help:  `the study's name in the storage (default "default")`,
		value: aText("NAME", func(c *Campaign) *string { return &c.Options.Name }),
	},
	{
		name:  "storage",
		help:  `a SQLite file, or postgres://... (default "tune.db")`,
		value: aText("PLACE", func(c *Campaign) *string { return &c.Storage }),
	},

	// The space and the goals.
	{
		name:  "parameters",
		help:  "what to tune",
		value: readBy(readParams, mapOf(object(paramKeys)), noFlag),
	},
	{
		name:  "rules",
		help:  "conditions that every setting keeps",
		value: readBy(readRules, wordsSchema, "RULE"),
	},
	{
		name:  "minimize",
		help:  "a metric to minimize",
		value: readBy(readMinimized, wordsSchema, "METRIC"),
	},
	{
		name:  "maximize",
		help:  "a metric to maximize",
		value: readBy(readMaximized, wordsSchema, "METRIC"),
	},
	{
		name:  "match",
		help:  "a metric, and the value to bring it as near as possible to",
		value: readBy(readMatched, matchSchema, "METRIC=VALUE"),
	},
	{
		name:  "constraints",
		help:  "bounds on metrics, such as latency_ms <= 50",
		value: readBy(readConstraints, wordsSchema, "BOUND"),
	},
	{
		name:  "noisy",
		help:  "the same setting gives other results each time (default: judged from the trials)",
		value: readBy(readNoisy, booleanSchema, switchFlag),
	},
	{
		name:  "metrics",
		help:  "how to read metrics, where the default is not enough",
		value: readBy(readMetrics, mapOf(anyOf(object(metricKeys), typed("null"))), noFlag),
	},

	// The program.
	{
		name:  "command",
		help:  "the program to tune, as a line or a list of words",
		value: aCommand(func(c *Campaign) *[]string { return &c.Command }),
	},
	{
		name:  "prepare",
		help:  "runs before the command, untimed",
		value: aCommand(func(c *Campaign) *[]string { return &c.Prepare }),
	},
	{
		name:  "verify",
		help:  "runs after the command; a non-zero exit fails the trial",
		value: aCommand(func(c *Campaign) *[]string { return &c.Verify }),
	},
	{
		name:  "cleanup",
		help:  "runs last, even after a failure or a stop, as to stop a server",
		value: aCommand(func(c *Campaign) *[]string { return &c.Cleanup }),
	},
	{
		name:  "env",
		help:  "environment variables for the program",
		value: aMapping(parseEnv, func(c *Campaign) *map[string]string { return &c.Env }),
	},
	{
		name:  "templates",
		help:  "files to fill in, each with its destination",
		value: aMapping(parsePairs, func(c *Campaign) *map[string]string { return &c.Templates }),
	},
	{
		name:  "ignore_changes",
		help:  "files and variables that may change without a conflict",
		value: aList("NAME", func(c *Campaign) *[]string { return &c.IgnoreChanges }),
	},
	{
		name:  "slots",
		help:  "the value of {slot} for each worker",
		value: aList("SLOT", func(c *Campaign) *[]string { return &c.Slots }),
	},
	{
		name:  "slurm",
		help:  "run each trial through srun, with these options",
		value: parsedBy(parseSlurm, wordsSchema, "OPTION", func(c *Campaign) *[]string { return &c.Slurm }),
	},
	{
		name:  "keep",
		help:  "keep the files of only so many of the best trials; logs always stay (default: all)",
		value: aCount(1, mostTrials, func(c *Campaign) *int { return &c.Keep }),
	},

	// The budget, and how it is spent.
	{
		name:  "trials",
		help:  "the budget, in total across restarts and workers (default 50, or none with time)",
		value: aCount(1, mostTrials, func(c *Campaign) *int { return &c.Options.Trials }),
	},
	{
		name:  "time",
		help:  "start no trial after this long",
		value: aDuration(func(c *Campaign) *time.Duration { return &c.Options.Time }),
	},
	{
		name:  "target",
		help:  "stop on reaching this value of the objective",
		value: readBy(readTarget, numberSchema, "NUMBER"),
	},
	{
		name:  "parallel",
		help:  "trials at a time (default 1, or one for each slot)",
		value: aCount(1, mostWorkers, func(c *Campaign) *int { return &c.Options.Parallel }),
	},
	{
		name:  "timeout",
		help:  "fail a trial whose program runs longer",
		value: aDuration(func(c *Campaign) *time.Duration { return &c.Timeout }),
	},
	{
		name:  "repeats",
		help:  "runs of each trial (default 1)",
		value: aCount(1, mostRepeats, func(c *Campaign) *int { return &c.Options.Repeats }),
	},
	{
		name:  "cost",
		help:  "a metric, such as wall_time, of which the search spends as little as it can",
		value: readBy(readCost, anyScalar, "METRIC"),
	},
	{
		name:  "early_stopping",
		help:  "stop trials whose learning curves fall behind",
		value: readBy(readStopping, anyOf(booleanSchema, object(stoppingKeys)), switchFlag),
	},
	{
		name:  "workloads",
		help:  "inputs to run each trial on, once each, as {workload}",
		value: readBy(readWorkloads, wordsSchema, "NAME"),
	},
	{
		name:  "max_failures",
		help:  "stop after this many failures in a row; 0 never stops (default 10)",
		value: aCount(0, mostTrials, func(c *Campaign) *int { return &c.Options.MaxFailures }),
	},
	{
		name:  "lease",
		help:  "how long a silent worker keeps its trial (default 1m)",
		value: aDuration(func(c *Campaign) *time.Duration { return &c.Options.Lease }),
	},

	// The search.
	{
		name:  "start",
		help:  "settings to run first, whole or in part",
		value: readBy(readStart, startSchema, noFlag),
	},
	{
		name:  "from",
		help:  "learn from an earlier study: its name here, FILE#name, a URL with #name, or a sheet",
		value: readBy(readFrom, wordsSchema, "SOURCE"),
	},
	{
		name:  "seed",
		help:  "makes the suggestions repeatable (default: drawn once and stored)",
		value: parsedBy(parseSeed, seedSchema, "N", func(c *Campaign) *uint64 { return &c.Options.Seed }),
	},
	{
		name:  "acquisition",
		help:  "how to score a setting (default ei)",
		value: readBy(readAcquisition, anyOf(wordOf(acquisitionNames), object(ucbKeys)), "ei|pi|ucb"),
	},
	{
		name:  "kernel",
		help:  "a kernel in place of the default composite",
		value: aWord(slices.Sorted(maps.Keys(kernelsByName)), func(c *Campaign) *string { return &c.Kernel }),
	},
}

// placeKeys say which study is meant, and campaignKeys are all the others.
var placeKeys, campaignKeys = keys[:2], keys[2:]
