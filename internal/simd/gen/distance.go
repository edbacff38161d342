package main

import "github.com/mmcloughlin/avo/reg"

func (g *generator) distanceRoutines() {
	g.routine("Distances", "dst, x, y []Row, weights, caps []float64", g.distances)
	g.routine("PlainDistances", "dst, x, y []Row", g.plainDistances)
	g.routine("AddCauchy", "sum, squares []Row, x, y *Row, weight, limit float64", g.addCauchy)

	const sums = "dst, grad, x, y []Row, weights, caps []float64"
	uncapped := func(difference, _ vector) vector { return difference }
	g.routine("DistanceSums", sums, func() { g.weightedSums(g.cappedSquare) })
	g.routine("DifferenceSums", sums, func() { g.weightedSums(uncapped) })
}

// cappedSquare has the square as its second operand, so that a NaN passes through.
func (g *generator) cappedSquare(t, limit vector) vector { return g.min(limit, g.mul(t, t)) }

func (g *generator) distances() {
	g.sumOverCoordinates(distanceTerm{
		countedBy: "weights",
		lists:     []string{"weights", "caps"},
		add: func(sum, difference vector, elements []vector) {
			weight, limit := elements[0], elements[1]
			g.VFMADD231PD(g.cappedSquare(difference, limit), weight, sum)
		},
	})
}

func (g *generator) plainDistances() {
	g.sumOverCoordinates(distanceTerm{
		countedBy: "y",
		add:       func(sum, difference vector, _ []vector) { g.VFMADD231PD(difference, difference, sum) },
	})
}

// A distanceTerm is one coordinate's part in a distance.
type distanceTerm struct {
	countedBy string   // the parameter whose length is the number of coordinates
	lists     []string // the parameters that have an element for each coordinate
	// add adds the term to sum, given the coordinate's element of each list.
	add func(sum, difference vector, elements []vector)
}

// sumOverCoordinates sets dst[i][l] to the sum of the terms between point i of x and point l of y.
func (g *generator) sumOverCoordinates(term distanceTerm) {
	tallest := g.tileRows / 2 // leaves registers for the differences
	dst := g.base("dst")
	x := g.base("x")
	g.unrolled(g.length("dst"), tallest, func(height int) {
		g.eachColumn(func(first int) {
			for i, line := range g.distanceTile(term, x, height, first) {
				g.storeLine(line, dst, i, first)
			}
		})
		g.advance(height*rowBytes, dst)
		g.advance(height*floatBytes, x)
	})
}

// distanceTile returns the distances between height points of x, from the one at points on,
// and the line of y's points that starts at the lane first.
func (g *generator) distanceTile(term distanceTerm, points reg.Register, height, first int) [][tileVectors]vector {
	x := g.copyOf(points)
	y := g.base("y")
	var lists []reg.Register
	for _, name := range term.lists {
		lists = append(lists, g.base(name))
	}
	sums := make([][tileVectors]vector, height)
	for i := range sums {
		sums[i] = g.zeroLine()
	}
	g.repeat(g.length(term.countedBy), 1, func() {
		var elements []vector
		for _, list := range lists {
			elements = append(elements, g.broadcast(at(list, 0, 0)))
		}
		to := g.loadLine(y, 0, first)
		for i := range sums {
			from := g.broadcast(at(x, 0, i))
			for j, sum := range sums[i] {
				term.add(sum, g.sub(to[j], from), elements)
			}
		}
		g.advance(rowBytes, x, y)
		g.advance(floatBytes, lists...)
	})
	return sums
}

func (g *generator) addCauchy() {
	sum := g.base("sum")
	squares := g.base("squares")
	x := g.word("x")
	y := g.word("y")
	weight := g.scalar("weight")
	limit := g.scalar("limit")
	one := g.load(g.constant(1))
	g.repeat(g.length("sum"), 1, func() {
		from := g.broadcast(at(x, 0, 0))
		for lane := 0; lane < rowLanes; lane += g.lanes {
			denominator := g.cappedSquare(g.sub(from, at(y, 0, lane)), limit)
			g.VFMADD213PD(one, weight, denominator)
			t := g.div(one, denominator)
			g.VMOVUPD(g.add(t, at(sum, 0, lane)), at(sum, 0, lane))
			g.VMOVUPD(g.mul(t, t), at(squares, 0, lane))
		}
		g.advance(floatBytes, x)
		g.advance(rowBytes, sum, squares)
	})
}

// weightedSums adds up, for each coordinate, grad times a function of the difference.
func (g *generator) weightedSums(term func(difference, limit vector) vector) {
	dst := g.base("dst")
	x := g.base("x")
	y := g.base("y")
	weights := g.base("weights")
	caps := g.base("caps")
	g.repeat(g.length("weights"), 1, func() {
		weight := g.broadcast(at(weights, 0, 0))
		limit := g.broadcast(at(caps, 0, 0))
		g.eachColumn(func(first int) {
			to := g.loadLine(y, 0, first)
			sums := g.zeroLine()
			point := g.copyOf(x)
			grad := g.base("grad")
			g.repeat(g.length("grad"), 1, func() {
				from := g.broadcast(at(point, 0, 0))
				for j, sum := range sums {
					value := term(g.sub(to[j], from), limit)
					g.VFMADD231PD(at(grad, 0, first+j*g.lanes), value, sum)
				}
				g.advance(floatBytes, point)
				g.advance(rowBytes, grad)
			})
			for j, sum := range sums {
				g.VFMADD213PD(at(dst, 0, first+j*g.lanes), weight, sum)
			}
			g.storeLine(sums, dst, 0, first)
		})
		g.advance(rowBytes, dst, x, y)
		g.advance(floatBytes, weights, caps)
	})
}
