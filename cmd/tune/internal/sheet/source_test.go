package sheet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestASourceIsReadLenientlyAndNeverMisread(t *testing.T) {
	d := bayesopt.Definition{
		Params: []bayesopt.Spec{
			bayesopt.Int("n", 1, 9).Spec(),
			bayesopt.Choice("kind", "a", "b").Spec(),
			bayesopt.Size("cache", 1<<20, 1<<30, "MB").Spec(),
		},
		Objectives:  []bayesopt.Objective{{Name: "loss"}},
		Constraints: []bayesopt.Constraint{bayesopt.AtMost("ram", 5)},
	}
	for _, c := range []struct{ sheet, column, want string }{
		{sheet: "trial,n,kind,loss\n70,2.5,z,1\n70,,A,2", want: "kind:z n:2.5 loss:1; kind:a loss:2"},
		{sheet: "n,loss,state\n1,1,stopped\n2,2,running\n3,,failed\n4,,\n5,5,", want: "n:3 failed; n:5 loss:5"},
		{sheet: "n,loss,ram\n1,1,\n2,,2", want: "n:1 loss:1; n:2 ram:2"},
		{sheet: "n,loss," + ExcludedColumn + "\n1,1,true\n2,2,", want: "n:2 loss:2"},
		{sheet: "n,cache,loss\nauto,2KB,1\n2,512,2", want: "cache:2048 loss:1; n:2 loss:2"},
		{sheet: "cache (KB);loss\n2;1,5", want: "cache:2048 loss:1.5"},
		{sheet: "cache,loss\n512,1", want: `column cache: "512" is not a size`},
		{sheet: "n,error\n1,7", want: "n:1 loss:7"},
		{sheet: "n,depth,error\n1,2,7", want: "after a #, out of depth, error"},
		{sheet: "n,loss,error\n1,2,7", column: "error", want: "n:1 loss:7"},
		{sheet: "n,loss\n1,2", column: "error", want: "there is no column error"},
		{sheet: "n,loss\n1,\"1,234\"", want: "1,234 may mean"},
		{sheet: "n,loss\n1,oops\n", want: `row 2, column loss: "oops" is not a number`},
		{
			sheet: "number,value,datetime_start,params_n,params_x,state\n0,3,x,1,1,COMPLETE\n1,2,x,2,1,PRUNED",
			want:  "n:1 loss:3",
		},
	} {
		source, _, err := ReadSource(fileOf(c.sheet, c.column), d)
		got := describeResults(source.Results)
		if err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %q, %v; want %q", c.sheet, got, err, c.want)
		}
	}
}

func TestASourceNamesTheLabelsThatTheStudyLacks(t *testing.T) {
	d := bayesopt.Definition{
		Params:     []bayesopt.Spec{bayesopt.Choice("solvent", "water", "THF").Spec()},
		Objectives: []bayesopt.Objective{{Name: "loss"}},
	}
	const content = "solvent,loss\nWater,1\nwatr,2\n\u00e9ther,3\ne\u0301ther,4\nTHF,5"
	_, notes, err := ReadSource(fileOf(content, ""), d)
	const want = "other choices: \"watr\", \"\u00e9ther\"."
	if err != nil || len(notes) != 1 || !strings.HasSuffix(notes[0], want) {
		t.Errorf("the notes are %q, with the error %v", notes, err)
	}
}

func describeResults(results []bayesopt.Outcome) string {
	var all []string
	for _, r := range results {
		words := strings.NewReplacer("map[", "", "]", "").Replace(fmt.Sprint(r.Point, r.Metrics, " ", r.State))
		all = append(all, strings.Join(strings.Fields(words), " "))
	}
	return strings.Join(all, "; ")
}
