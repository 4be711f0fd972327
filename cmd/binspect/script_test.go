package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/binspect/binspect/internal/testenv"
)

var update = flag.Bool("update", false, "rewrite the expected output of scripts, and generated files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"binspect": main})
}

// TestScripts runs testdata/script, where each file holds command lines and
// what a user would see. The samples are in their directories. Besides
// the usual commands of testscript there is
//
//	exit CODE binspect ARGS...
//
// which is like exec, for a command that must end with that exit code.
func TestScripts(t *testing.T) {
	samples := testenv.Sample(t, "")
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(samples, "script"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for _, dir := range []string{"bef", "spirv", "quirks", "tensorflow", "trace", "lint", "reflect", "pipeline", "cost"} {
				if err := os.CopyFS(filepath.Join(env.WorkDir, dir), os.DirFS(filepath.Join(samples, dir))); err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exit": expectExit},
	})
}

func expectExit(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exit CODE PROGRAM ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}
