package main

import "math"

func scaled(u, low, high float64) float64 { return low + u*(high-low) }

// pH solves the balance of charges for an acid with some pKa, and a strong base, by bisection.
func pH(acid, base float64, pKas ...float64) float64 {
	low, high := 0.0, 14.0
	for range 50 {
		middle := (low + high) / 2
		charge := base + math.Pow(10, -middle) - math.Pow(10, middle-14)
		for _, pKa := range pKas {
			charge -= acid / (1 + math.Pow(10, pKa-middle))
		}
		if charge > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// titration is citric acid with a strong base, which jumps to pH 12 past its last equivalence point.
func titration(u []float64) float64 {
	return pH(scaled(u[0], 0.01, 0.05), scaled(u[1], 0, 0.15), 3.13, 4.76, 6.4)
}

// buffer is phosphoric acid with a base, and diluted.
func buffer(u []float64) float64 {
	dilution := scaled(u[2], 1, 10)
	return pH(scaled(u[0], 0.05, 0.1)/dilution, scaled(u[1], 0, 0.2)/dilution, 2.15, 7.2, 12.35)
}

// viscosity spans five decades, by the polymer's share and weight, the temperature and a salt.
func viscosity(u []float64) float64 {
	overlap := scaled(u[0], 0.1, 5) * math.Pow(scaled(u[1], 0.2, 2), 0.7)
	thinning := math.Exp(2500/scaled(u[2], 280, 350) - 2500.0/298)
	return (1 + 3*overlap + 20*math.Pow(overlap, 3.4)) * thinning * (1 + 2*math.Sin(2.5*u[3]))
}

func borehole(u []float64) float64 {
	well, reach := scaled(u[0], 0.05, 0.15), scaled(u[1], 100, 50000)
	upper, lower := scaled(u[2], 63070, 115600), scaled(u[3], 63.1, 116)
	head := scaled(u[4], 990, 1110) - scaled(u[5], 700, 820)
	length, conductivity := scaled(u[6], 1120, 1680), scaled(u[7], 9855, 12045)
	logRatio := math.Log(reach / well)
	resistance := 1 + 2*length*upper/(logRatio*well*well*conductivity) + upper/lower
	return 2 * math.Pi * upper * head / (logRatio * resistance)
}

// coating is a film's thickness, by speed, solids, layers and solvent.
func coating(u []float64) float64 {
	perLayer := 900 * math.Pow(scaled(u[1], 0.5, 3), 1.5) / math.Sqrt(scaled(u[0], 500, 5000))
	return perLayer * math.Pow(scaled(u[2], 1, 5), 0.8) * labelled(u[3], 1, 0.6, 1.7, 1.2)
}

// conversion is that of a first-order reaction, in percent.
func conversion(u []float64) float64 {
	rate := math.Exp(6000.0/350-6000/scaled(u[0], 310, 380)) * scaled(u[1], 0.1, 1)
	return 100 * (1 - math.Exp(-rate*scaled(u[2], 0.2, 4)))
}

// polymer is a glass transition and a molecular weight.
func polymer(u []float64) []float64 {
	weight := 60 * math.Exp(-0.8*u[1]) / math.Sqrt(scaled(u[2], 0.2, 2)) * (1 + 0.3*u[0])
	return []float64{1/(u[0]/378+(1-u[0])/260) - 600/weight - 25*u[3], weight}
}

// peak is a yield of at most 90.
func peak(u []float64) float64 {
	a, b, c := u[0]-0.7, u[1]-0.35, u[2]-0.6
	return 90 * math.Exp(-4*a*a-6*b*b-2*c*c-3*a*b)
}

func branin(u []float64) float64 {
	x, y := scaled(u[0], -5, 10), scaled(u[1], 0, 15)
	valley := y - 5.1/(4*math.Pi*math.Pi)*x*x + 5/math.Pi*x - 6
	return valley*valley + 10*(1-1/(8*math.Pi))*math.Cos(x) + 10
}

// piston is the time of a cycle.
func piston(u []float64) float64 {
	mass, area, volume := scaled(u[0], 30, 60), scaled(u[1], 0.005, 0.02), scaled(u[2], 0.002, 0.01)
	spring, pressure := scaled(u[3], 1000, 5000), scaled(u[4], 90000, 110000)
	gas := pressure * volume * scaled(u[5], 290, 296) / scaled(u[6], 340, 360)
	force := pressure*area + 19.62*mass - spring*volume/area
	swept := area / (2 * spring) * (math.Sqrt(force*force+4*spring*gas) - force)
	return 2 * math.Pi * math.Sqrt(mass/(spring+area*area*gas/(swept*swept)))
}

// cutOff is the frequency of a filter with two resistors and two capacitors.
func cutOff(u []float64) float64 {
	resistances := scaled(u[0], 1e3, 24e3) * scaled(u[1], 1.3e3, 33e3)
	capacitances := scaled(u[2], 2.2e-9, 27e-9) * scaled(u[3], 1e-9, 15e-9)
	return 1 / (2 * math.Pi * math.Sqrt(resistances*capacitances))
}

// gel is a strength, by the agent's share, the acidity, the sugar, the agent and the ion.
func gel(u []float64) float64 {
	offBest := u[1] - labelled(u[3], 0.3, 0.5, 0.7, 0.4, 0.6, 0.2)
	agent := labelled(u[3], 40, 90, 60, 25, 120, 70) * math.Pow(scaled(u[0], 0.3, 1.5), 2)
	return agent*math.Exp(-2*offBest*offBest)*labelled(u[4], 1, 1.4, 0.7) + 20*u[2]
}

func friedman(u []float64) float64 {
	return 10*math.Sin(math.Pi*u[0]*u[1]) + 20*(u[2]-0.5)*(u[2]-0.5) + 10*u[3] + 5*u[4]
}

// colour is the light that three dyes let through, in three bands.
func colour(u []float64) []float64 {
	return []float64{
		100 * math.Exp(-2*u[0]-0.4*u[1]-0.1*u[2]),
		100 * math.Exp(-0.6*u[0]-1.8*u[1]-0.3*u[2]),
		100 * math.Exp(-0.2*u[0]-0.7*u[1]-2.2*u[2]),
	}
}

// beam is a hollow beam's deflection and mass.
func beam(u []float64) []float64 {
	width, height, length := scaled(u[0], 1, 2), scaled(u[1], 1, 2), scaled(u[2], 1, 2)
	hollow, stiffness := scaled(u[3], 0, 0.8), scaled(u[4], 1, 2)
	inertia := width * math.Pow(height, 3) * (1 - math.Pow(hollow, 4))
	mass := 3 * width * height * length * (1 - hollow*hollow)
	return []float64{10 * math.Pow(length, 3) / (stiffness * inertia), mass}
}

// haze is at least 2.
func haze(u []float64) float64 {
	a, b, c, d := u[0]-0.25, u[1]-0.6, u[2]-0.8, u[3]-0.4
	return 2 + 8*math.Log1p(3*a*a+2*(a+b)*(a+b)+c*c+0.5*d*d)
}
