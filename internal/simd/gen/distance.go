package main

import "github.com/mmcloughlin/avo/reg"

func (g *generator) distanceRoutines() {
	g.routine("Distances", "dst, x, y []Row, weights, caps []float64", func() {
		g.distances([]string{"weights", "caps"}, func(t, sum vector, by []vector) { g.VFMADD231PD(g.cappedSquare(t, by[1]), by[0], sum) })
	})
	g.routine("PlainDistances", "dst, x, y []Row", func() {
		g.distances(nil, func(t, sum vector, _ []vector) { g.VFMADD231PD(t, t, sum) })
	})
	g.routine("AddCauchy", "sum, squares []Row, x, y *Row, weight, limit float64", g.addCauchy)
	const sums = "dst, grad, x, y []Row, weights, caps []float64"
	g.routine("DistanceSums", sums, func() { g.weightedSums(g.cappedSquare) })
	g.routine("DifferenceSums", sums, func() { g.weightedSums(func(t, _ vector) vector { return t }) })
}

func (g *generator) cappedSquare(t, limit vector) vector {
	return g.of(g.VMINPD, g.of(g.VMULPD, t, t), limit)
}

// distances adds up a term for each difference. The term also gets that coordinate's element of each of the lists.
func (g *generator) distances(lists []string, addTerm func(difference, sum vector, elements []vector)) {
	height := g.tileRows / 2 // leaves registers for the differences
	dst, points := g.base("dst"), g.base("x")
	g.repeat(g.length("dst"), height, func() {
		g.eachColumn(func(first int) {
			x, y := g.copyOf(points), g.base("y")
			var pointers []reg.Register
			for _, name := range lists {
				pointers = append(pointers, g.base(name))
			}
			sums := make([][tileVectors]vector, height)
			for i := range sums {
				sums[i] = g.line(first, func(int) vector { return g.zero() })
			}
			g.repeat(g.length(append(lists, "y")[0]), 1, func() {
				var elements []vector
				for _, p := range pointers {
					elements = append(elements, g.broadcast(at(p, 0, 0)))
				}
				to := g.line(first, func(lane int) vector { return g.load(at(y, 0, lane)) })
				for i := range sums {
					from := g.broadcast(at(x, 0, i))
					for j, sum := range sums[i] {
						addTerm(g.of(g.VSUBPD, to[j], from), sum, elements)
					}
				}
				g.advance(rowBytes, x, y)
				g.advance(8, pointers...)
			})
			for i := range sums {
				g.storeLine(sums[i], dst, i, first)
			}
		})
		g.advance(height*rowBytes, dst)
		g.advance(8*height, points)
	})
}

func (g *generator) addCauchy() {
	sum, squares, x, y := g.base("sum"), g.base("squares"), g.word("x"), g.word("y")
	weight, limit, one := g.scalar("weight"), g.scalar("limit"), g.load(g.constant(1))
	g.repeat(g.length("sum"), 1, func() {
		from := g.broadcast(at(x, 0, 0))
		for lane := 0; lane < rowLanes; lane += g.lanes {
			base := g.cappedSquare(g.of(g.VSUBPD, from, at(y, 0, lane)), limit)
			g.VFMADD213PD(one, weight, base)
			t := g.of(g.VDIVPD, one, base)
			g.VMOVUPD(g.of(g.VADDPD, t, at(sum, 0, lane)), at(sum, 0, lane))
			g.VMOVUPD(g.of(g.VMULPD, t, t), at(squares, 0, lane))
		}
		g.advance(8, x)
		g.advance(rowBytes, sum, squares)
	})
}

// weightedSums adds up, for each coordinate, grad times a function of the difference.
func (g *generator) weightedSums(term func(difference, limit vector) vector) {
	dst, x, y, weights, caps := g.base("dst"), g.base("x"), g.base("y"), g.base("weights"), g.base("caps")
	g.repeat(g.length("weights"), 1, func() {
		weight, limit := g.broadcast(at(weights, 0, 0)), g.broadcast(at(caps, 0, 0))
		g.eachColumn(func(first int) {
			to := g.line(first, func(lane int) vector { return g.load(at(y, 0, lane)) })
			sums := g.line(first, func(int) vector { return g.zero() })
			point, grad := g.copyOf(x), g.base("grad")
			g.repeat(g.length("grad"), 1, func() {
				from := g.broadcast(at(point, 0, 0))
				for j, sum := range sums {
					g.VFMADD231PD(at(grad, 0, first+j*g.lanes), term(g.of(g.VSUBPD, to[j], from), limit), sum)
				}
				g.advance(8, point)
				g.advance(rowBytes, grad)
			})
			for j, sum := range sums {
				g.VFMADD213PD(at(dst, 0, first+j*g.lanes), weight, sum)
			}
			g.storeLine(sums, dst, 0, first)
		})
		g.advance(rowBytes, dst, x, y)
		g.advance(8, weights, caps)
	})
}
