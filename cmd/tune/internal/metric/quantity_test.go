package metric

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestReadsQuantities(t *testing.T) {
	const refused = "refused"
	for printed, want := range map[string]string{
		"15.2k, BW=59.4MiB/s": "15200",
		"1.005k":              "1005",
		"1.20k   210.5":       "1200",
		"-2.5M":               "-2500000",
		"2Ki":                 "2048",
		"1.5 M":               "1500000",
		"3 million rows":      "3000000",
		"1.2k req/s":          "1200 req/s",
		"1.2 K ops/s":         "1200 ops/s",
		"1.5Gi/s":             "1610612736 /s",
		"300 K":               "300 K",
		"0.5 G loss: 0.3":     "0.5 G",
		"0.9 k-fold":          "0.9",
		"0.3 k 5":             "0.3",
		"12 Mops":             "12 Mops",
		"3.45MB":              "3.45 MB",
		"5m":                  "5 m",
		"4k2":                 refused,
		"1.2e":                refused,

		"0:00:01.23":        "1.23 s",
		"0:00:01.14,":       "1.14 s",
		"26:03:04 elapsed":  "93784 s",
		"1:23.4":            "83.4 s",
		"1 day, 2:03:04":    "93784 s",
		"2 days 00:00:01.5": "172801.5 s",
		"-1 day, 23:00:00":  "-3600 s",
		"1m30s":             "90 s",
		"1:23":              refused,
		"1:2:3":             refused,
		"1:61:00":           refused,
		"1:02:03:04":        refused,
		"0:00:01,5":         refused,
		"12:30:45Z":         refused,
		"12:30:45+01:00":    refused,
		"1-02:03:04":        refused,
		"1 day, 2:03":       refused,

		"0.625+0.009\ttest": "0.625",
		"0.625+0":           "0.625",
		"0.625 ± 0.009":     "0.625",
		"0.625+/-0.009":     "0.625",
		"980 ± 3 ms":        "980 ms",
		"1.2 s ±  30 ms":    "1.2 s",
		"1.2k ± 30":         "1200",
		"12.3 ± 2%":         "12.3",
		"900 ± 1.2k":        refused,
		"3+4":               refused,
		"1.5+2.0j":          refused,
		"1.2+0.3 s":         refused,
		"0.1+0.2+0.3":       refused,
	} {
		q, _, err := readQuantity([]byte(printed))
		got := strings.TrimSpace(strconv.FormatFloat(q.value, 'f', -1, 64) + " " + q.unit)
		if err != nil {
			got = refused
		}
		if got != want {
			t.Errorf("%q is %s, want %s", printed, got, want)
		}
	}
}

func TestConvertsUnits(t *testing.T) {
	const refused = -1
	for _, c := range []struct {
		printed, unit   string
		first, declared float64 // where the metric was first printed in the unit, and where the user gave it
	}{
		{"1.205 s", "ms", 1205, 1205},
		{"1500 usec", "ms", 1.5, 1.5},
		{"2µs", "ns", 2000, 2000},
		{"5m", "s", 300, 300},
		{"0:01:30", "min", 1.5, 1.5},
		{"1.5MiB/s", "KiB/s", 1536, 1536},
		{"1.2 MB", "kB", 1200, 1200},
		{"1.2MB", "KB", 1200, 1200},
		{"1 MiB", "kB", 1048.576, 1048.576},
		{"2 megabytes", "B", 2e6, 2e6},
		{"800 Mbits/sec", "MB/s", 100, 100},
		{"1.5 Gbps", "Mbit/s", 1500, 1500},
		{"1.5 Mb/s", "kb/s", 1500, 1500},
		{"120 req/min", "req/s", 2, 2},
		{"1.2k req/s", "req/s", 1200, 1200},
		{"1.2 Melem/s", "Kelem/s", 1200, 1200},
		{"1.2M/s", "/s", 1.2e6, 1.2e6},
		{"2 us/op", "ns/op", 2000, 2000},
		{"1.5 GHz", "MHz", 1500, 1500},
		{"900 K", "M", 0.9, 0.9},
		{"15.2 K", "", 15200, 15200},

		// A study that has a bare prefix on record goes on in it.
		{"15.2k", "k", 15.2, 15.2},
		{"7600", "k", 7.6, 7.6},
		{"1.2M/s", "k/s", 1200, 1200},
		{"1.2k req/s", "k", 1.2, refused},

		{"0.5 G loss", "", refused, 5e8},
		{"0.4", "G", refused, 4e-10},
		{"7", "ms", refused, 7},
		{"1.2k", "ms", refused, 1200},
		{"1.2k", "req/s", refused, 1200},
		{"3.4G", "MB", refused, 3400},
		{"2Gi", "MiB", refused, 2048},
		{"2G", "Mbit/s", refused, 2000},
		{"350M", "B", refused, 350e6},
		{"2Gi/s", "MiB/s", refused, 2048},
		{"2 s/it", "it/s", refused, 0.5},
		{"4it/s", "ms/it", refused, 250},

		{"0 s/it", "it/s", refused, refused},
		{"8 Mb", "MB", refused, refused},
		{"2 MB", "MB/s", refused, refused},
		{"2 s", "/s", refused, refused},
		{"2km", "m", refused, refused},
		{"500m", "", refused, refused},
		{"1.2B", "", refused, refused},
		{"91%", "", refused, refused},
		{"2 ms/step", "ms/epoch", refused, refused},
	} {
		q, _, err := readQuantity([]byte(c.printed))
		if err != nil {
			t.Fatalf("%s: %v", c.printed, err)
		}
		check := func(convert func(string) (float64, error), want float64) {
			got, err := convert(c.unit)
			if err != nil && strings.Contains(err.Error(), "`unit`") {
				got = refused
			}
			if math.Abs(got-want) > 1e-15*math.Abs(want) || want == math.Round(want) && got != want {
				t.Errorf("%s in %q is %v (%v), want %v", c.printed, c.unit, got, err, want)
			}
		}
		check(q.in, c.first)
		check(q.inDeclared, c.declared)
	}
}

func TestEachPrintedThousandIsExact(t *testing.T) {
	for want := range 100_000 {
		printed := fmt.Sprintf("%d.%03dk", want/1000, want%1000)
		if q, _, _ := readQuantity([]byte(printed)); q.value != float64(want) {
			t.Fatalf("%s is %v", printed, q.value)
		}
	}
}

func TestDecimalsAreRoundedCorrectly(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 50_000 {
		printed := strconv.FormatFloat(math.Exp(8*rng.NormFloat64()), 'f', rng.IntN(18), 64)
		want, _ := strconv.ParseFloat(printed, 64)
		if got, n, err := readNumber([]byte(printed + " ")); got != want || n != len(printed) || err != nil {
			t.Fatalf("%s is %v (%v)", printed, got, err)
		}
	}
}

func TestQuantitiesCostNoAllocation(t *testing.T) {
	for printed, unit := range map[string]string{
		"0.125, 3": "", "15.2k,": "", "1.5 MiB/s": "KiB/s", "3.1it/s]": "it/s", "0:00:01.23": "ms", "0.6+0.1": "",
	} {
		text := []byte(printed)
		allocations := testing.AllocsPerRun(100, func() {
			q, _, _ := readQuantity(text)
			_, _ = q.in(unit)
		})
		if allocations > 0 {
			t.Errorf("%s costs %v allocations", printed, allocations)
		}
	}
}

// What converts to a unit converts back.
func FuzzQuantity(f *testing.F) {
	for _, seed := range []string{"15.2k req/s", "1 day, 2:03:04.5", "980 ± 3 ms", "0.6+0.1", "1.5 Gbps"} {
		f.Add(seed, "MB/s")
		f.Add(seed, "ms")
	}
	f.Fuzz(func(t *testing.T, printed, unit string) {
		q, n, err := readQuantity([]byte(printed))
		if n < 0 || n > len(printed) {
			t.Fatalf("the length is %d", n)
		}
		_, _ = q.inDeclared(unit)
		q.prefixed = false
		there, thereErr := q.in(unit)
		isModerate := 1e-100 < math.Abs(q.value) && math.Abs(q.value) < 1e100
		if err != nil || thereErr != nil || !isModerate {
			return
		}
		back, err := quantity{value: there, unit: unit}.in(q.unit)
		if err != nil || math.Abs(back/q.value-1) > 1e-14 {
			t.Errorf("%v is %v %s, and that is %v (%v)", q, there, unit, back, err)
		}
	})
}
