// Network trains a small neural network to tell three noisy spirals apart, and prints its progress.
// It stands for any training program: it takes flags, prints lines, and knows nothing of tune.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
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
	warmup     = flag.Int("warmup", 0, "epochs over which the learning rate rises from zero")
	logEvery   = flag.Int("log-every", 0, "print after so many steps, and not after each epoch")
	seed       = flag.Uint64("seed", 1, "for the first weights and the order of the examples")
)

const (
	inputs  = 2
	classes = 3
)

type example struct {
	input []float64
	class int
}

// spirals draws points from an arm for each class.
func spirals(n int, rng *rand.Rand) []example {
	const (
		twist = 9    // radians from an arm's centre to its end
		noise = 0.35 // radians
	)
	examples := make([]example, n)
	for i := range examples {
		class := i % classes
		radius := math.Sqrt(rng.Float64())
		angle := twist*radius + 2*math.Pi*float64(class)/classes + noise*rng.NormFloat64()
		sin, cos := math.Sincos(angle)
		examples[i] = example{input: []float64{2 * radius * cos, 2 * radius * sin}, class: class}
	}
	return examples
}

func main() {
	flag.Parse()
	dataRNG := rand.New(rand.NewPCG(1, 1)) // the data is the same for every seed
	training := spirals(900, dataRNG)
	validation := spirals(600, dataRNG)

	rng := rand.New(rand.NewPCG(*seed, 2))
	net := newNetwork(rng)
	stepsPerEpoch := len(training) / *batch
	for epoch := range *epochs {
		rng.Shuffle(len(training), func(i, j int) { training[i], training[j] = training[j], training[i] })
		for examples := range slices.Chunk(training[:stepsPerEpoch**batch], *batch) {
			train(net, examples, *rate*schedule(epoch, net.steps/float64(stepsPerEpoch)))
			step := int(net.steps)
			if *logEvery > 0 && (step%*logEvery == 0 || step == *epochs*stepsPerEpoch) {
				validate(net, validation, "step", step)
			}
		}
		if *logEvery == 0 {
			validate(net, validation, "epoch", epoch+1)
		}
	}
	fmt.Printf("weights: %d, latency: %v\n", net.size(), latency(net, validation))
}

// schedule is the share of the learning rate in an epoch, when so many epochs are done, with their fraction.
// It rises in a line through the warm-up, and then falls as a cosine.
func schedule(epoch int, done float64) float64 {
	if epoch < *warmup {
		return done / float64(*warmup)
	}
	return (1 + math.Cos(math.Pi*float64(epoch-*warmup)/float64(*epochs-*warmup))) / 2
}

// train takes one step on a batch.
func train(net *network, examples []example, rate float64) {
	for _, e := range examples {
		probabilities := net.forward(e.input)
		net.backward(probabilities, e.class)
	}
	net.step(rate)
}

// validate prints how well the network does after a count of epochs or steps.
func validate(net *network, examples []example, unit string, count int) {
	loss, accuracy := evaluate(net, examples)
	if math.IsNaN(loss) || math.IsInf(loss, 0) {
		log.Fatal("the training diverged")
	}
	fmt.Printf("%s %d | val_loss %.5f | val_acc %.1f%%\n", unit, count, loss, accuracy)
}

// evaluate returns the mean cross-entropy, and the percentage of examples whose class is given more than even odds.
func evaluate(net *network, examples []example) (loss, accuracy float64) {
	count := float64(len(examples))
	right := 0
	for _, e := range examples {
		p := net.forward(e.input)[e.class]
		loss -= math.Log(p) / count
		if p > 0.5 {
			right++
		}
	}
	return loss, 100 * float64(right) / count
}

// latency is the mean time of a prediction.
func latency(net *network, examples []example) time.Duration {
	start := time.Now()
	for _, e := range examples {
		net.forward(e.input)
	}
	return time.Since(start) / time.Duration(len(examples))
}
