package launch

import (
	"bufio"
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFramesGiveNoByteThatWasNotSent(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for round := range 2000 {
		var sent []byte
		var wire bytes.Buffer
		writer := frameWriter{to: &wire}
		for range 1 + rng.IntN(4) {
			piece := bytes.Repeat([]byte{byte(rng.Uint32()), '\n', byte(rng.Uint32())}, rng.IntN(900))
			sent = append(sent, piece...)
			_, _ = writer.Write(piece)
		}
		lines := slices.Collect(bytes.Lines(wire.Bytes()))
		i, j := rng.IntN(len(lines)), rng.IntN(len(lines))
		if len(lines[i]) > 1000 {
			t.Fatalf("Slurm would break a line of %d bytes", len(lines[i]))
		}
		fault := round % 6
		switch fault {
		case 1:
			lines = slices.Delete(lines, i, i+1)
		case 2:
			lines = slices.Insert(lines, j, lines[i])
		case 3:
			lines[i], lines[j] = lines[j], lines[i]
		case 4:
			lines[i][rng.IntN(len(lines[i]))] = byte(rng.Uint32())
		case 5:
			lines[i] = slices.Insert(slices.Clone(lines[i]), rng.IntN(len(lines[i])), []byte("\n0: ")...)
		}
		got, err := io.ReadAll(&frameReader{from: bufio.NewReader(bytes.NewReader(slices.Concat(lines...)))})
		if !bytes.HasPrefix(sent, got) || fault == 0 && (err != nil || len(got) != len(sent)) {
			t.Fatalf("in round %d, %d bytes of %d came, and %v", round, len(got), len(sent), err)
		}
	}
}
