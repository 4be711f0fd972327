package draw

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"
)

// The time that Graphviz takes grows much faster than the graph, so a picture
// is refused at once if its DOT text is past a size that nobody could read,
// and given up if Graphviz takes too long.
const (
	maxSVGSource = 2 << 20
	maxSVGTime   = 2 * time.Minute
)

const svgAdvice = "pick one function with --function, or use --format dot"

// ErrNoGraph says that no SVG was written, since there was no DOT text.
var ErrNoGraph = errors.New("there is nothing to draw")

// SVG lays out the DOT text that write produces, with Graphviz's dot program.
func SVG(w io.Writer, write func(w io.Writer) error) error {
	program, err := exec.LookPath("dot")
	if err != nil {
		return errors.New("SVG needs Graphviz's dot program: install the graphviz package " +
			"(apt, brew and winget have it), or use --format mermaid, which needs nothing")
	}
	var source svgSource
	if err := write(&source); err != nil {
		return err
	}
	if len(source) == 0 {
		return ErrNoGraph
	}
	svg, err := runDot(program, source, maxSVGTime)
	if err != nil {
		return err
	}
	_, err = w.Write(svg)
	return err
}

// svgSource gathers DOT text up to the limit.
type svgSource []byte

func (s *svgSource) Write(p []byte) (int, error) {
	if len(*s)+len(p) > maxSVGSource {
		return 0, fmt.Errorf("the graph is too large for SVG, over %d MiB of DOT: %s", maxSVGSource>>20, svgAdvice)
	}
	*s = append(*s, p...)
	return len(p), nil
}
