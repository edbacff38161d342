package kernels

import "math"

// A Matérn kernel is a mixture of RBF kernels. Putting the integral for the Bessel function (DLMF 10.32.10) into
// its definition gives, with s = r²,
//
//	k     =     I₀(s)/I₀(0)
//	dk/ds = -½·I₁(s)/I₀(0)
//	Iₘ(s) = ∫ exp(φ(v)) dv over all v,   φ(v) = -ν·(eᵛ - 1 - v) - m·v - ½s·e⁻ᵛ
//
// Unlike Γ(ν), tᵛ and K_ν(t) each by itself, the logarithms of these never overflow. φ is concave and analytic, so the
// trapezoid rule converges exponentially, and one method serves every ν and s.

const (
	// negligibleLog is how far below its peak φ has to fall for the rest of the sum to be lost in rounding.
	negligibleLog = 40
	// underflowLog is a peak of φ so low that the kernel is zero, whatever the peak's width.
	underflowLog = -4000

	// The step is 1/√(flatPeakSteps + stepsPerCurvature·|φ''|): at most 0.2, and at most 0.63 of a narrow peak's
	// deviation. Either way the rule's error is below 1e-17.
	flatPeakSteps     = 25
	stepsPerCurvature = 2.5
)

// maternIntegral is Iₘ(s).
type maternIntegral struct{ nu, m, s float64 }

// log returns ln Iₘ(s). If s is zero, m must be too.
func (in maternIntegral) log() float64 {
	if in.s == 0 && in.nu < 1 { // the tail is too long to sum, and I₀(0) = Γ(ν)·(e/ν)^ν
		logGamma, _ := math.Lgamma(in.nu)
		return logGamma + in.nu*(1-math.Log(in.nu))
	}
	peak, curvature := in.peak()
	height := in.exponent(peak)
	if height < underflowLog {
		return height
	}
	step := 1 / math.Sqrt(flatPeakSteps+stepsPerCurvature*curvature)
	sum := 1.0
	for _, direction := range [2]float64{-1, 1} {
		for i := 1.0; ; i++ {
			fall := height - in.exponent(peak+direction*i*step)
			if !(fall < negligibleLog) {
				break
			}
			sum += math.Exp(-fall)
		}
	}
	return height + math.Log(sum*step)
}

// exponent is φ.
func (in maternIntegral) exponent(v float64) float64 {
	return -in.nu*expBeyondLinear(v) - in.m*v - in.s/2*math.Exp(-v)
}

// peak returns where φ is highest, and its curvature there. That is where ν·e²ᵛ - (ν - m)·eᵛ - ½s = 0.
func (in maternIntegral) peak() (v, curvature float64) {
	linear := in.nu - in.m
	curvature = math.Hypot(linear, math.Sqrt(2*in.nu)*math.Sqrt(in.s))
	if linear < 0 { // the form of the root that does not cancel
		return math.Log(in.s / (curvature - linear)), curvature
	}
	return math.Log((curvature + linear) / (2 * in.nu)), curvature
}

// expBeyondLinear is eᵛ - 1 - v. Near zero it takes the series, since a large ν would magnify the cancellation.
func expBeyondLinear(v float64) float64 {
	const (
		seriesLimit = 0.01
		lastPower   = 8 // the next term is below 1e-19 of the first
	)
	if math.Abs(v) >= seriesLimit {
		return math.Expm1(v) - v
	}
	sum := 0.0
	for power := float64(lastPower); power >= 2; power-- {
		sum = (1 + sum) * v / power
	}
	return sum * v
}
