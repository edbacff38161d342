package metric

import (
	"cmp"
	"fmt"
	"math"
)

// in converts a quantity to the unit that its metric was first printed in.
func (q quantity) in(unit string) (float64, error) {
	if q.unit == unit {
		return q.value, nil
	}
	from, to := parseUnit(q.unit), parseUnit(unit)
	if from.isLike(to) && !q.mayMistakeLetter(unit) {
		return rescale(q.value, from, to), nil
	}
	if q.prefixed && unit != "" && to.isCount() { // an older study may keep 1.2k req/s as 1.2, in k
		return q.value / to.amount.factor, nil
	}
	const changed = "its unit has changed from %s to %s: give the metric the `unit` that you mean, " +
		"or make the program keep to one"
	return 0, fmt.Errorf(changed, cmp.Or(unit, "no unit"), cmp.Or(q.unit, "no unit"))
}

// mayMistakeLetter reports whether a plain number meets a letter that may be no prefix, as in "0.5 G loss".
// A program that shortens its numbers goes from plain ones to thousands, and not straight to more.
func (q quantity) mayMistakeLetter(unit string) bool {
	const thousand = 1e3
	isPlain := q.unit == "" && !q.prefixed
	return isPlain && prefixes[unit] > thousand || unit == "" && prefixes[q.unit] > thousand
}

// inDeclared converts a quantity to the unit that the user gave its metric. That settles what the printed units
// leave open: what a bare number counts, and whether it/s or s/it is the one to raise.
func (q quantity) inDeclared(unit string) (float64, error) {
	if q.unit == unit {
		return q.value, nil
	}
	from, to := parseUnit(q.unit), parseUnit(unit)
	isBare := q.unit == "" && !to.isCount()
	// 3.4G of a metric in MB is 3.4 GB, and 1.2M/s of one in MB/s is 1.2 MB/s.
	lacksBase := q.prefixed && from.amount.base == countBase && (isBare || from.per.base == to.per.base)
	inverse := ratio{amount: from.per, per: from.amount}
	switch {
	case from.isLike(to):
		return rescale(q.value, from, to), nil
	case lacksBase && to.amount.base != timeBase:
		from.amount.factor = withoutPrefix(to.amount)
		if isBare {
			from.per = to.per
		}
		return rescale(q.value, from, to), nil
	case isBare:
		return q.value, nil
	case inverse.isLike(to) && from.per.base != countBase && to.per.base != countBase && q.value != 0:
		return rescale(1/q.value, inverse, to), nil
	}
	return 0, fmt.Errorf("%v%s does not convert to the metric's `unit`, which is %s", q.value, q.unit, unit)
}

// withoutPrefix returns the factor that a term would have with no prefix.
func withoutPrefix(t term) float64 {
	if t.base != sizeBase {
		return 1
	}
	for _, factor := range prefixes {
		if t.factor == factor {
			return 1
		}
	}
	return min(t.factor, bitsInByte)
}

// rescale converts a value between units that are alike.
func rescale(value float64, from, to ratio) float64 {
	up := from.amount.factor * to.per.factor
	down := to.amount.factor * from.per.factor
	// The larger over the smaller is whole as a rule, so the value is rounded only once.
	if up < down {
		return value / (down / up)
	}
	return nearWhole(value * (up / down))
}

// nearWhole takes off a product the error of its rounding, where it was to be whole: 1.005 × 1000 is 1005.
func nearWhole(product float64) float64 {
	const twoRoundings = 0x1p-52 // of the printed number and of the product, each by half of this at most
	whole := math.Round(product)
	if math.Abs(product-whole) <= twoRoundings*math.Abs(whole) {
		return whole
	}
	return product
}
