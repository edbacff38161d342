// Network trains a small neural network to tell three noisy spirals apart, and prints its progress.
// It stands for any training program: it takes flags, prints lines, and knows nothing of tune.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"time"
)

var (
	rate       = flag.Float64("lr", 0.01, "the learning rate")
	width      = flag.Int("width", 16, "units in each hidden layer")
	depth      = flag.Int("depth", 1, "hidden layers")
	batch      = flag.Int("batch", 32, "examples in each step")
	decay      = flag.Float64("decay", 1e-4, "weight decay")
	activation = flag.String("activation", "tanh", "tanh or relu")
	optimizer  = flag.String("optimizer", "sgd", "sgd or adam")
	momentum   = flag.Float64("momentum", 0.5, "of sgd")
	epochs     = flag.Int("epochs", 40, "passes over the data")
	seed       = flag.Uint64("seed", 1, "for the first weights and the order of the examples")
)

const classes = 3

type example struct {
	input []float64
	class int
}

func spirals(n int, rng *rand.Rand) (examples []example) {
	for i := range n {
		radius := math.Sqrt(rng.Float64())
		sin, cos := math.Sincos(9*radius + 2*math.Pi*float64(i%classes)/classes + 0.35*rng.NormFloat64())
		examples = append(examples, example{[]float64{2 * radius * cos, 2 * radius * sin}, i % classes})
	}
	return examples
}

func main() {
	flag.Parse()
	data, rng := rand.New(rand.NewPCG(1, 1)), rand.New(rand.NewPCG(*seed, 2))
	training, validation := spirals(900, data), spirals(600, data)
	net := newNetwork(rng)
	for epoch := range *epochs {
		rng.Shuffle(len(training), func(i, j int) { training[i], training[j] = training[j], training[i] })
		cooling := (1 + math.Cos(math.Pi*float64(epoch)/float64(*epochs))) / 2
		for i, e := range training {
			if net.backward(net.forward(e.input), e.class); (i+1)%*batch == 0 {
				net.step(*rate * cooling)
			}
		}
		loss, right := 0.0, 0
		for _, e := range validation {
			p := net.forward(e.input)[e.class]
			if loss -= math.Log(p) / float64(len(validation)); p > 0.5 {
				right++
			}
		}
		if math.IsNaN(loss) || math.IsInf(loss, 0) {
			log.Fatal("the training diverged")
		}
		fmt.Printf("epoch %d | val_loss %.5f | val_acc %.1f%%\n", epoch+1, loss, 100*float64(right)/float64(len(validation)))
	}
	start, weights := time.Now(), 0
	for _, e := range validation {
		net.forward(e.input)
	}
	for _, l := range net.layers {
		weights += len(l.weights)
	}
	fmt.Printf("weights: %d, latency: %v\n", weights, time.Since(start)/time.Duration(len(validation)))
}
