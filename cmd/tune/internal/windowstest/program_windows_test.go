package windowstest

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

// The test's own executable is also the program that is tuned. Its first argument then names one of these roles.
var roles = map[string]func(argument string){
	"parabola": parabola,
	"hang":     hang,
	"print":    func(variable string) { fmt.Println("value:", len(os.Getenv(variable))) },
}

const (
	// holdFile makes the fourth trial hang, for as long as it exists.
	holdFile = "hold"
	// generations is the depth of a hanging trial's tree of processes.
	generations = 3
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && roles[os.Args[1]] != nil {
		roles[os.Args[1]](os.Args[2])
		return
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func self() string {
	path, err := os.Executable()
	must(err)
	return path
}

func again(role, argument string) *exec.Cmd {
	return exec.Command(self(), role, argument) //nolint:noctx // it is for tune to end
}

// parabola is least at 3.
func parabola(argument string) {
	if _, err := os.Stat(holdFile); err == nil && os.Getenv("TRIAL") == "4" {
		hang("1")
	}
	x, err := strconv.ParseFloat(argument, 64)
	must(err)
	fmt.Printf("value: %v\r\n", (x-3)*(x-3))
}

// hang starts the next generation, leaves a file named after its process id, and sleeps.
func hang(generation string) {
	n, err := strconv.Atoi(generation)
	must(err)
	if n < generations {
		child := again("hang", strconv.Itoa(n+1))
		child.Stdout = os.Stdout
		must(child.Start())
	}
	must(os.WriteFile(fmt.Sprint(os.Getpid(), ".pid"), nil, 0o666))
	time.Sleep(time.Hour)
}
