package surrogate

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/xslices"
)

// A projection is all that a sparse model needs of its data, for some columns c of values. Each part is a sum over
// the observations, and none grows with their number.
type projection struct {
	outer    [][]simd.Row // AAᵀ, in whole panels
	columns  [][]float64  // A·D^-½·c
	products [][]float64  // cᵀD⁻¹d
	penalty
}

// A penalty is the part of the bound that does not depend on the targets, but for ln det B.
type penalty struct {
	logDet float64 // of D
	trace  float64 // of D⁻¹(Knn - Q), which is what the inducing points leave unexplained
	worst  float64 // the largest term of that trace
}

func (p penalty) plus(other penalty) penalty {
	return penalty{logDet: p.logDet + other.logDet, trace: p.trace + other.trace, worst: max(p.worst, other.worst)}
}

// add adds the projection of other observations.
func (p *projection) add(other projection) {
	for j, panel := range p.outer {
		simd.Add(panel, panel, other.outer[j])
	}
	for c := range p.columns {
		floats.Add(p.columns[c], other.columns[c])
		floats.Add(p.products[c], other.products[c])
	}
	p.penalty = p.plus(other.penalty)
}

// ofOutput returns the projection without the columns of the other outputs, which come first.
func (p *projection) ofOutput(j, outputs int) projection {
	kept := []int{j}
	for c := outputs; c < len(p.columns); c++ {
		kept = append(kept, c)
	}
	part := *p
	part.columns = xslices.Pick(p.columns, kept)
	part.products = nil
	for _, c := range kept {
		part.products = append(part.products, xslices.Pick(p.products[c], kept))
	}
	return part
}

const (
	// blockGroups of points are multiplied out together. A panel of that depth stays in the L1 cache.
	blockGroups = 4
	// The data is cut into parts by its size alone, so that sums do not depend on the number of threads. Each part
	// has a matrix of sums, and the parts are few enough for those to hold about partEntries in all.
	leastParts  = 2
	mostParts   = 32
	partEntries = 1 << 24
	// leastPartGroups of points repay a part's matrix.
	leastPartGroups = 8 * blockGroups
)

// parts is the number of parts of a pass over the data.
func (r *regression) parts() int {
	affordable := min(partEntries/(r.n*r.n), mostParts)
	worthwhile := len(r.data.groups) / leastPartGroups
	even := min(affordable, worthwhile) / leastParts * leastParts
	return min(max(even, leastParts), len(r.data.groups))
}

// eachPart calls visit, concurrently, with each part's range of groups of the training points.
func (r *regression) eachPart(visit func(w *worker, part, firstGroup, endGroup int)) {
	parts := r.parts()
	groups := len(r.data.groups)
	pointCost := linalg.Time(2*r.n*r.n) + r.entryCost()*time.Duration(r.n)
	parallel.For(parts, time.Duration(r.data.n)*pointCost, func(part int) {
		w := r.worker()
		visit(w, part, part*groups/parts, (part+1)*groups/parts)
		r.workers.Put(w)
	})
}

// project follows the factorization of Kmm, and makes one pass over the data. The columns are stacked under A,
// so that one product of that stack with its transpose holds all the sums.
func (r *regression) project(ctx context.Context, columns [][]float64) (projection, error) {
	size := r.n + len(columns)
	negatedSums := make([]linalg.Upper, r.parts())
	penalties := make([]penalty, r.parts())
	r.eachPart(func(w *worker, part, firstGroup, endGroup int) {
		if ctx.Err() != nil {
			return
		}
		negatedSums[part] = linalg.NewUpper(size)
		block := newPanels(size, blockGroups*lanes)
		for first := firstGroup; first < endGroup && ctx.Err() == nil; first += blockGroups {
			groups := min(blockGroups, endGroup-first)
			for g := range groups {
				penalties[part] = penalties[part].plus(r.stackGroup(w, block, g*lanes, columns, first+g))
			}
			subtractSquare(negatedSums[part], block, groups*lanes)
		}
	})
	if err := ctx.Err(); err != nil {
		return projection{}, err
	}

	total := negatedSums[0]
	for _, part := range negatedSums[1:] {
		for j := range linalg.Panels(size) {
			simd.Add(total.Panel(j), total.Panel(j), part.Panel(j))
		}
	}
	p := unstack(total, r.n)
	for _, part := range penalties {
		p.penalty = p.plus(part)
	}
	return p, nil
}

// stackGroup writes the stack for group g of the training points into the block, a point to a row from top on.
// It returns their part of the penalty.
func (r *regression) stackGroup(w *worker, block [][]simd.Row, top int, columns [][]float64, g int) (sum penalty) {
	r.crossCovariances(w, w.panel, r.data.groups[g])
	r.whiten(w)
	unexplained := r.unexplainedVariances(w, r.data.groups[g])

	width := linalg.Width(r.data.n, g)
	var weights simd.Row // D^-½, and zero for the padding
	for l := range width {
		noise := r.noiseAt(g*lanes + l)
		weights[l] = 1 / math.Sqrt(noise)
		share := unexplained[l] / noise
		sum = sum.plus(penalty{logDet: math.Log(noise), trace: share, worst: share})
	}

	for j, panel := range block {
		rows := (*[lanes]simd.Row)(panel[top:])
		first := min(j*lanes, r.n)
		transpose(rows, w.panel[first:min(first+lanes, r.n)])
	}
	for c, column := range columns {
		at := r.n + c
		for l, v := range column[g*lanes:][:width] {
			block[at/lanes][top+l][at%lanes] = v
		}
	}
	for _, panel := range block {
		simd.ScaleRows(panel[top:top+lanes], panel[top:], weights[:])
	}
	return sum
}

// unstack cuts the negated product of the stack into the sums of a projection onto m points.
func unstack(negated linalg.Upper, m int) projection {
	sum := func(a, b int) float64 {
		row, column := min(a, b), max(a, b)
		return -negated.Panel(column / lanes)[row][column%lanes]
	}
	p := projection{outer: newPanels(m, linalg.Padded(m))}
	for j, panel := range p.outer {
		for a := range m {
			for l := range linalg.Width(m, j) {
				panel[a][l] = sum(a, j*lanes+l)
			}
		}
	}
	for c := m; c < negated.N; c++ {
		sums := make([]float64, negated.N)
		for a := range sums {
			sums[a] = sum(a, c)
		}
		p.columns = append(p.columns, sums[:m])
		p.products = append(p.products, sums[m:])
	}
	return p
}
