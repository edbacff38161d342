package program

import (
	"fmt"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

var params = []bayesopt.Spec{
	bayesopt.Int("n", 1, 1e7).Spec(),
	bayesopt.Choice("s", "a b", "{n}", "").Spec(),
	bayesopt.Choice("flag", "", "-flto").Spec(),
	bayesopt.Bool("amp").Spec(),
	bayesopt.Float("off", 0, 1).Default(0.5).Spec(),
}

func TestPlaceholders(t *testing.T) {
	program := Program{Bools: map[string]Bool{"amp": {True: "--amp"}}}
	for _, c := range []struct{ s, command, want string }{
		{"a b", "x {n} -s {s} {flag} {amp}", "x 1000000 -s 'a b'"},
		{"", "x -s {s}", "x -s ''"},
		{
			"{n}",
			"x {s} {{n}} ${n} '{print $1}' {{.Name}} '{\"a\":{n}}'",
			`x '{n}' '{n}' '${n}' '{print $1}' '{{.Name}}' '{"a":1000000}'`,
		},
		{"a b", "x -v --off={off} --off {off} -c k={off} -- {off} {n}", "x -v -- 1000000"},
		{"a b", "x --verbose train.k={off} --shift -{off}", "x --verbose"},
		{"a b", "x {args}", "x --n=1000000 '--s=a b' --flag="},
		{"a b", `sh -c 'y {n} "$1"' sh {s}`, `sh -c 'y 1000000 "$1"' sh 'a b'`},
		{"a b", "env bash -o pipefail -ec 'y {s}'", "error"},
		{"a b", "python -c 'y({s})'", "python -c 'y(a b)'"},
	} {
		templates, _ := shell.Split(c.command)
		point := bayesopt.Point{"n": 1000000, "s": c.s, "flag": "", "amp": false}
		words, err := program.newExpander(params, point).words(templates)
		if got := shell.Join(words); got != c.want && (err == nil || c.want != "error") {
			t.Errorf("%s becomes %s (%v), want %s", c.command, got, err, c.want)
		}
	}
}

func TestOnlyTheWordsOfANewParameterMayBeNew(t *testing.T) {
	for _, c := range []struct {
		was, is string
		same    bool
	}{
		{"x -v {n}", "x -v {n} --off {off}", true},
		{"x -v {n}", "x -v {off} {n}", true},
		{"x --off=0.5 {n}", "x --off={off} {n}", true},
		{"x --off 0.5 {n}", "x --off {off} {n}", true},
		{"sh -c 'x {n} | wc'", "sh -c 'x {n} -o {off} | wc'", true},
		{"x --lzma2=n={n}", "x --lzma2=n={n},off={off}", true},
		{"x --off 0.7 {n}", "x --off {off} {n}", false},
		{"x {n}", "x {n} --off {off} --big", false},
		{"x {n}", "y {n} {off}", false},
		{"sh -c 'x {n}'", "sh -c 'y {n} {off}'", false},
	} {
		was, _ := shell.Split(c.was)
		is, _ := shell.Split(c.is)
		now := Program{Command: is}
		differences := now.Conflicts(now, Program{Command: was}, params, params[:len(params)-1])
		if (differences == nil) != c.same {
			t.Errorf("from %s to %s: %q", c.was, c.is, differences)
		}
	}
}

func TestManyFixedValuesBecomeParametersAtOnce(t *testing.T) {
	added, is, was := addedParams{}, []string{"x"}, []string{"x"}
	for i := range 200 {
		name := fmt.Sprint("p", i)
		added[name] = "0"
		is, was = append(is, "{"+name+"}"), append(was, "0")
	}
	if !added.same(is, was) || added.same(append(is, "--new"), append(was, "--old")) {
		t.Error("the commands compare wrongly")
	}
}

func TestOnlyWhatIsConstantIsMasked(t *testing.T) {
	for given, want := range map[string]string{
		"x --password=s3cret --api-key 'a b'":             "x '--password=***' --api-key '***'",
		"x --password={s3cret":                            "x '--password=***'",
		"x postgres://me:s3cret@host/{n}":                 "x 'postgres://me:***@host/{n}'",
		`sh -c 'y --token s3cret; z --secret="a b" {n}'`:  "sh -c 'y --token ***; z --secret=*** {n}'",
		`sh -c 'y --token "$TOKEN"'`:                      `sh -c 'y --token "$TOKEN"'`,
		"x --max-new-token={n} --token {s} --secret --go": "x '--max-new-token={n}' --token '{s}' --secret --go",
		"x --token={env.TOKEN} https://me:{env.PW}@host":  "x '--token={env.TOKEN}' 'https://me:{env.PW}@host'",

		"x -H 'Authorization: Bearer xyz'":    "x -H 'Authorization: Bearer ***'",
		"x -H 'authorization:Basic eHl6=='":   "x -H 'authorization:Basic ***'",
		"x -H 'Authorization: xyz'":           "x -H 'Authorization: ***'",
		"x -H 'Authorization: Bearer {s}'":    "x -H 'Authorization: Bearer {s}'",
		"x '--header=X-Api-Key: xyz'":         "x '--header=X-Api-Key: ***'",
		`sh -c 'y -H "X-Auth-Token: xyz" z'`:  `sh -c 'y -H "X-Auth-Token: ***" z'`,
		`sh -c 'y -H "X-Api-Key: $KEY"'`:      `sh -c 'y -H "X-Api-Key: $KEY"'`,
		"curl -u me:xyz -sU 'me:x z' h:80":    "curl -u 'me:***' -sU 'me:***' h:80",
		"env curl -ume:xyz --user-agent=a:b":  "env curl '-ume:***' --user-agent=a:b",
		"sh -c 'curl -s --user me:xyz h:80'":  "sh -c 'curl -s --user me:*** h:80'",
		`sh -c 'curl -u "me:x z" h:80'`:       `sh -c 'curl -u "me:***" h:80'`,
		"docker run -u 1000:1000 x":           "docker run -u 1000:1000 x",
		"x --max-new-token 512 --eos-token=2": "x --max-new-token 512 --eos-token=2",
		"sh -c 'y --max-new-token 512; z'":    "sh -c 'y --max-new-token 512; z'",
		"x --token 8301749265 --password 512": "x --token '***' --password '***'",
	} {
		words, _ := shell.Split(given)
		shown, _ := Program{Command: words}.public(params)
		if shell.Join(shown.Command) != want {
			t.Errorf("%s is shown as %s, want %s", given, shell.Join(shown.Command), want)
		}
	}
}
