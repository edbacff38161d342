package sheet

import (
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestSizesAndDurationsAsPeopleWriteThem(t *testing.T) {
	cache, _ := bayesopt.Spec{Name: "cache", Kind: bayesopt.IntKind}.WithQuantities("64MB", "4GB", "")
	wait, _ := bayesopt.Spec{Name: "wait", Kind: bayesopt.IntKind}.WithQuantities("10ms", "2s", "")
	d := bayesopt.Definition{Params: []bayesopt.Spec{cache, wait}, Objectives: []bayesopt.Objective{{Name: "y"}}}
	for content, want := range map[string]string{
		"cache,wait,y\n1.2GB,0.3333333333333s,1": "[cache:1288490189 wait:0.333333333]",
		"cache (MB),wait [ms],y\n512,20,1":       "[cache:536870912 wait:0.02]",
		"cache (MB),wait (ms),y\n1GB,1m30s,1":    "[cache:1073741824 wait:90]",
		"cache,wait,y\nMB,(s),\n512,1.5,1":       "[cache:536870912 wait:1.5]",
		"cache;wait;y\n1,5 GB;1.200 ms;1":        "[cache:1610612736 wait:1.2]",
		"cache,wait,y\n\"1,024MB\",1 500 ms,0.5": "[cache:1073741824 wait:1.5]",
		"cache,wait,y\n\"1,024MB\",1s,1":         "1,024 may mean 1024 or 1.024",
		"cache (ms),wait,y\n512,1s,1":            `"512" is not a size with a unit`,
		"cache,wait,y\n1.5 pounds,1s,1":          `"1.5 pounds" is not a size`,
		"cache (MB),wait,y\nGB,s,\n1,1,1":        "row 2, column cache: the title has the unit MB, and this row GB",
	} {
		if got := summary(content, d); !strings.Contains(got, want) {
			t.Errorf("%q\ngives %s\nwant %s", content, got, want)
		}
	}
}
