package rule

import (
	"math"
	"math/big"
	"slices"

	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/vm/runtime"
)

// A function replaces an operator or a builtin. It panics where it fails, as expr's own do.
type function func(args ...any) any

// exactFunctions are by the operator or the builtin that each replaces.
var exactFunctions = map[string]function{
	"+":  add,
	"-":  arithmetic((*big.Rat).Sub, runtime.Subtract),
	"*":  multiply,
	"/":  arithmetic(exactQuotient, func(a, b any) any { return runtime.Divide(a, b) }),
	"%":  arithmetic(exactRemainder, floatRemainder),
	"**": raise,
	"^":  raise,

	"==": equal,
	"!=": func(args ...any) any { return equal(args...) == false },
	"<":  comparison(func(order int) bool { return order < 0 }, runtime.Less),
	">":  comparison(func(order int) bool { return order > 0 }, runtime.More),
	"<=": atMost,
	">=": comparison(func(order int) bool { return order >= 0 }, runtime.MoreOrEqual),
	"in": isIn,

	"abs":    ofOne("abs", func(x *big.Rat) *big.Rat { return new(big.Rat).Abs(x) }),
	"float":  ofOne("float", func(x *big.Rat) *big.Rat { return x }),
	"int":    ofOne("int", truncated),
	"floor":  ofOne("floor", floor),
	"ceil":   ofOne("ceil", ceiling),
	"round":  ofOne("round", rounded),
	"min":    ofMany("min", func(xs []*big.Rat) *big.Rat { return slices.MinFunc(xs, (*big.Rat).Cmp) }),
	"max":    ofMany("max", func(xs []*big.Rat) *big.Rat { return slices.MaxFunc(xs, (*big.Rat).Cmp) }),
	"mean":   ofMany("mean", mean),
	"median": ofMany("median", median),
	"sum":    sum,
	"bitshl": shiftLeft,

	negation: func(args ...any) any { return multiply(-1, args[0]) },
	inRange:  isInRange,
	asList:   decodeList,
	asFloats: func(args ...any) any { return roundFractions(args[0]) },
}

var (
	add      = arithmetic((*big.Rat).Add, runtime.Add)
	multiply = arithmetic((*big.Rat).Mul, runtime.Multiply)
	raise    = arithmetic(exactPower, func(a, b any) any { return runtime.Exponent(a, b) })
	equal    = comparison(func(order int) bool { return order == 0 }, runtime.Equal)
	atMost   = comparison(func(order int) bool { return order <= 0 }, runtime.LessOrEqual)
)

// arithmetic uses exact on two finite numbers. For other values, and where that returns nil, it uses other.
func arithmetic(exact func(z, x, y *big.Rat) *big.Rat, other func(a, b any) any) function {
	return func(args ...any) any {
		x, y := rational(args[0]), rational(args[1])
		if x != nil && y != nil {
			if z := exact(new(big.Rat), x, y); z != nil {
				return valueOf(z)
			}
		}
		return other(roundFractions(args[0]), roundFractions(args[1]))
	}
}

// comparison gives accepts the order of two finite numbers: -1, 0 or 1. For other values it uses other.
func comparison(accepts func(order int) bool, other func(a, b any) bool) function {
	return func(args ...any) any {
		x, y := rational(args[0]), rational(args[1])
		if x != nil && y != nil {
			return accepts(x.Cmp(y))
		}
		return other(roundFractions(args[0]), roundFractions(args[1]))
	}
}

func floatRemainder(a, b any) any { return math.Mod(runtime.ToFloat64(a), runtime.ToFloat64(b)) }

func shiftLeft(args ...any) any {
	if atMost(0, args[1]) == false {
		panic("bitshl cannot shift by a negative count")
	}
	return multiply(args[0], raise(2, args[1]))
}

func isIn(args ...any) any {
	if list, ok := args[1].([]any); ok {
		return slices.ContainsFunc(list, func(item any) bool { return equal(args[0], item) == true })
	}
	return runtime.In(roundFractions(args[0]), args[1])
}

// isInRange is value in start..end.
func isInRange(args ...any) any {
	value, start, end := args[0], args[1], args[2]
	x := rational(value)
	return x != nil && x.IsInt() && atMost(start, value) == true && atMost(value, end) == true
}

// ofOne makes a builtin that takes one number. What is no finite number goes to expr's own of that name.
func ofOne(name string, exact func(*big.Rat) *big.Rat) function {
	return func(args ...any) any {
		if x := rational(args[0]); x != nil {
			return valueOf(exact(x))
		}
		if v, ok := args[0].(float64); ok && name == "int" { // which Go would turn into any int
			return v
		}
		return builtin.Builtins[builtin.Index[name]].Fast(args[0])
	}
}

// ofMany makes a builtin that takes numbers and lists of them.
func ofMany(name string, exact func([]*big.Rat) *big.Rat) function {
	return func(args ...any) any {
		xs := rationals(args)
		if len(xs) > 0 && !slices.Contains(xs, nil) {
			return valueOf(exact(xs))
		}
		value, err := builtin.Builtins[builtin.Index[name]].Func(roundFractions(args).([]any)...)
		if err != nil {
			panic(err)
		}
		return value
	}
}

func sum(args ...any) any {
	var total any = 0
	for _, item := range args[0].([]any) {
		total = add(total, item)
	}
	return total
}
