# The program of TestFeaturesWorkTogether. It takes --name=value for each parameter, and prints a learning curve.
# Before it prints a step, it adds that to the file "record", as a line of JSON. Step 0 marks the start of a run.

BEGIN {
	steps = 6
	readSetting()
	srand(ENVIRON["SEED"] + 0)
	luck = 1 + ENVIRON["NOISE"] * (rand() - 0.5)
	scale = ENVIRON["WORKLOAD"] == "large" ? 3 : 1

	record(0, "")
	save(ENVIRON["DIR"] "/model", "weights")
	for (step = savedStep() + 1; step <= steps; step++) {
		if (step == steps && ENVIRON["CRASHES"] && p["x"] > 3) {
			exit 1
		}
		report(step)
		if (ENVIRON["CHECKPOINT"] != "" && step % 2 == 0) {
			save(ENVIRON["CHECKPOINT"] "/step", step)
		}
		killIfDue(step)
		if (ENVIRON["PAUSE"] != "") {
			system("sleep " ENVIRON["PAUSE"])
		}
	}
}

function readSetting(    i, pair, value) {
	for (i = 1; i < ARGC; i++) {
		split(substr(ARGV[i], 3), pair, "=")
		p[pair[1]] = pair[1] == "kind" ? pair[2] : pair[2] + 0
		value = pair[1] == "kind" ? "\"" pair[2] "\"" : pair[2]
		setting = setting (i > 1 ? "," : "") "\"" pair[1] "\":" value
	}
}

# The loss is lowest in the last step but one.
function report(step,    bowl, loss, gain, size, spent, line) {
	bowl = 1 + (p["x"] - p["humidity"] / 50) ^ 2 + (log(p["n"]) - 2) ^ 2 + index("abcd", p["kind"]) / 2
	bowl += p["depth"] / 4 + p["oil"] / 50
	loss = sprintf("%.6f", scale * luck * bowl * (1 + (step - steps + 1) ^ 2 / 20))
	gain = sprintf("%.6f", scale * (6 + p["x"]) * step / steps)
	size = scale * p["n"]
	spent = p["n"] * step
	record(step, sprintf("\"loss\":%s,\"gain\":%s,\"size\":%d,\"spent\":%d", loss, gain, size, spent))
	line = sprintf("epoch=%d loss=%s gain=%s size=%d spent=%d", step, loss, gain, size, spent)
	if (ENVIRON["CHECKPOINT"] == "") {
		print line
		fflush()
	} else { # what is printed as tune is killed never arrives, and the checkpoint would be ahead of it
		append(ENVIRON["CHECKPOINT"] "/log", line)
	}
}

function record(step, metrics) {
	append("record",
		sprintf("{\"trial\":%s,\"seed\":%s,\"workload\":\"%s\",\"params\":{%s},\"step\":%d,\"metrics\":{%s}}",
			ENVIRON["TRIAL"], ENVIRON["SEED"], ENVIRON["WORKLOAD"], setting, step, metrics))
}

function append(file, line) {
	print line >> file
	close(file)
}

function save(file, content) {
	print content > file
	close(file)
}

function savedStep(    saved) {
	if (ENVIRON["CHECKPOINT"] != "") {
		getline saved < (ENVIRON["CHECKPOINT"] "/step")
		close(ENVIRON["CHECKPOINT"] "/step")
	}
	return saved + 0
}

# The file "kill-at" names a trial, a step and any workload, and "victim" the process to kill there.
function killIfDue(step,    line, due) {
	getline line < "kill-at"
	close("kill-at")
	split(line, due)
	if (line != "" && ENVIRON["TRIAL"] + 0 >= due[1] && step == due[2] && ENVIRON["WORKLOAD"] == due[3]) {
		system("mv kill-at killed && until [ -s victim ]; do sleep 0.01; done && kill -9 $(cat victim) && sleep 60")
	}
}
