// Package peer talks in JSON to a Python program that a benchmark compares with.
package peer

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"time"

	"github.com/tune/tune/bench/internal/fatal"
)

// SettlingTime lets a peer's threads stop spinning before our side is timed.
const SettlingTime = 300 * time.Millisecond

// A Process ends with this one, when its input does.
type Process struct {
	input  *json.Encoder
	output *json.Decoder
}

// Start runs a program with its arguments.
func Start(program string, arguments ...string) Process {
	command := exec.CommandContext(context.Background(), program, arguments...)
	command.Stderr = os.Stderr
	p := Process{
		input:  json.NewEncoder(fatal.Must(command.StdinPipe())),
		output: json.NewDecoder(fatal.Must(command.StdoutPipe())),
	}
	fatal.Check(command.Start())
	return p
}

// Send writes a message.
func (p Process) Send(message any) { fatal.Check(p.input.Encode(message)) }

// Receive reads the next message into what the pointer points to.
func (p Process) Receive(pointer any) { fatal.Check(p.output.Decode(pointer)) }
