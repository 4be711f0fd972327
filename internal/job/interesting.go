package job

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/binspect/binspect/internal/child"
	"github.com/binspect/binspect/internal/output"
)

// A Test is a program that exits 0 if the module in its last argument is interesting.
type Test struct {
	Command []string
	Timeout time.Duration // or 0 for none

	runs, timeouts atomic.Int64
}

// A verdict is how one run of a test ended.
type verdict struct {
	failure  error // nil for exit code 0
	timedOut bool
	lastLine string
}

func (t *Test) passes(ctx context.Context, module []byte) (bool, error) {
	v, err := t.run(ctx, module, false)
	return err == nil && v.failure == nil, err
}

// run gives the test a copy in a directory of its own, so that it may change the
// file or write beside it. An error means that the test could not be run. Its output
// is kept only to quote it, since one that loops on a candidate could fill the disk.
func (t *Test) run(ctx context.Context, module []byte, quote bool) (*verdict, error) {
	dir, remove, err := output.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	path := filepath.Join(dir, "candidate.spv")
	if err := output.WriteFile(path, writing(module)); err != nil {
		return nil, err
	}
	if t.Timeout > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, t.Timeout)
		defer cancel()
	}
	v := new(verdict)
	cmd := exec.CommandContext(ctx, t.Command[0], append(slices.Clone(t.Command[1:]), path)...)
	var said *os.File // With a file, unlike a pipe, no child that outlives the test is waited for.
	if quote {
		said, err = os.CreateTemp(dir, "output")
		if err != nil {
			return nil, err
		}
		defer func() { _ = said.Close() }() // It is about to be removed.
		cmd.Stdout, cmd.Stderr = said, said
	}
	t.runs.Add(1)
	v.failure = child.Run(cmd)
	switch {
	case v.failure == nil:
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		v.timedOut = true
		t.timeouts.Add(1)
	case cmd.Process == nil:
		return nil, t.cannotRun(v.failure)
	case quote:
		v.lastLine = lastLine(said)
	}
	return v, nil
}

func (t *Test) cannotRun(err error) error {
	program, advice := t.Command[0], ""
	_, statErr := os.Stat(program)
	switch exists := statErr == nil; {
	case errors.Is(err, exec.ErrNotFound) && exists:
		advice = "; for the file in this directory, write ./" + program
	case errors.Is(err, exec.ErrNotFound):
		advice = "; it is run without a shell, so give the program and each argument apart"
	case errors.Is(err, syscall.ENOEXEC), errors.Is(err, fs.ErrNotExist) && exists:
		advice = "; a script needs a #! line that names its interpreter"
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("the test %q cannot be run: %w%s", program, err, advice)
}

// lastLine returns the last line of text in a file, or as much of it as a message can hold.
func lastLine(file *os.File) string {
	end := make([]byte, 300)
	size, _ := file.Seek(0, io.SeekEnd) // What cannot be read is not quoted.
	n, _ := file.ReadAt(end, max(size-int64(len(end)), 0))
	end = bytes.TrimSpace(end[:n])
	return string(end[bytes.LastIndexByte(end, '\n')+1:])
}

func (v *verdict) lastWords() string {
	if v.lastLine == "" {
		return ""
	}
	return "; it last said: " + v.lastLine
}
