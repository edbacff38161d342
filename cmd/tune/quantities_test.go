//go:build unix

package main

import "testing"

func TestThePageSortsAndFiltersSizesAndLists(t *testing.T) {
	p := newProject(t, `
parameters:
  cache: {type: int, min: 64MB, max: 4GB, log: true}
  wait: {type: int, min: 1ms, max: 1s, factor: 3}
  layers: {type: choice, values: [[64], [64, 64]]}
minimize: loss`)
	p.write("sheet.csv", `cache,wait,layers,loss
1GB,9ms,[64],1
96MB,1ms,"[64,64]",7
66000kB,81ms,[64],9
4GB,9ms,"[64,64]",2
200MB,729ms,[64],8
300MB,27ms,"[64,64]",4
2GB,243ms,[64],5
512MB,3ms,[64],3`)
	p.tune("import", "sheet.csv")
	p.tune("report")
	b := p.browse("file://" + p.dir + "/report.html")
	const labels = `[...document.querySelectorAll("svg text")].map(label => label.textContent).join(" ")`
	b.want(`["100MB 200MB 500MB", "9ms", "[64,64]"].filter(ticks => !`+labels+`.includes(ticks))`, "")

	const numbers = `[...document.querySelectorAll("#trials tbody tr")].map(row => row.cells[0].textContent)`
	b.value(`document.querySelectorAll("#trials th")[2].click()`)
	b.want(numbers, "3,2,5,6,8,1,7,4")
	for terms, want := range map[string]string{
		"cache >= 1GB": "1,7,4", "wait = 0.009s": "1,4", "layers = [64, 64], cache < 1 GiB": "2,6", "cache > 5": "",
	} {
		b.value(`filter.value = "` + terms + `", filter.oninput()`)
		b.want(numbers, want)
	}
}
