package draw

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"
)

// running holds the dot programs that have been started and have not ended.
var running = struct {
	sync.Mutex
	processes map[*os.Process]bool
}{processes: map[*os.Process]bool{}}

// Abort kills Graphviz, for a program that is about to end on a signal. From then
// on [SVG] does not return, so that the killing is not reported as a failure.
func Abort() {
	running.Lock()
	for p := range running.processes {
		_ = killGroup(p) // It may just have ended.
	}
}

// runDot returns the SVG that a dot program makes of some DOT text.
func runDot(program string, source []byte, limit time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var svg, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, "-Tsvg")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(source), &svg, &complaint
	// dot may be a script, whose children do the work and hold the pipes open.
	cmd.SysProcAttr = ownGroup()
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	cmd.WaitDelay = time.Second

	err := runAbortably(cmd)
	said := ""
	if text := bytes.TrimSpace(complaint.Bytes()); len(text) > 0 {
		said = ": " + string(text)
	}
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("dot has not laid out the graph after %v: %s", limit, svgAdvice)
	case err != nil:
		return nil, fmt.Errorf("dot failed (%w)%s", err, said)
	case !bytes.Contains(svg.Bytes(), []byte("</svg>")):
		return nil, fmt.Errorf("dot wrote no whole picture%s", said)
	}
	return svg.Bytes(), nil
}

func runAbortably(cmd *exec.Cmd) error {
	running.Lock()
	defer running.Unlock()
	if err := cmd.Start(); err != nil {
		return err
	}
	running.processes[cmd.Process] = true
	running.Unlock()
	err := cmd.Wait()
	running.Lock()
	delete(running.processes, cmd.Process)
	return err
}
