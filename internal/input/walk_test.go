//go:build unix

package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWalk(t *testing.T) {
	glow := []byte(sample(t, "spirv/glow.spv"))
	t.Chdir(t.TempDir())
	if err := errors.Join(
		os.MkdirAll("d/b", 0o777),
		os.WriteFile("d/c", glow, 0o666),
		os.WriteFile("d/a.spv", glow, 0o666),
		os.WriteFile("d/b/z.spv", glow, 0o666),
		os.Symlink("..", "d/b/up"),
		os.Symlink("a.spv", "d/link"),
		os.Symlink("loop", "d/loop"),
		os.Symlink("nowhere", "d/gone.spv"),
		os.Symlink(os.DevNull, "d/null.spv"),
		syscall.Mkfifo("d/pipe.spv", 0o666),
	); err != nil {
		t.Fatal(err)
	}
	var got []string
	for p := range Walk([]string{"d/c", "./d/", "-", "missing"}) {
		_, err := Load(p, strings.NewReader(string(glow)))
		got = append(got, fmt.Sprint(p.Name, " ", p.Found, " ", err))
	}
	skipped := ErrSkipped.Error()
	want := []string{
		"d/c false <nil>",
		"./d/a.spv true <nil>",
		"./d/b/up true " + skipped,
		"./d/b/z.spv true <nil>",
		"./d/c true <nil>",
		"./d/gone.spv true no such file or directory",
		"./d/link true <nil>",
		"./d/loop true " + skipped,
		"./d/null.spv true " + skipped,
		"./d/pipe.spv true " + skipped,
		"- false <nil>",
		"missing false no such file or directory",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}

	go func() { _ = os.WriteFile("d/pipe.spv", glow, 0) }()
	named := slices.Collect(Walk([]string{"d/pipe.spv"}))
	modules, err := Load(named[0], nil)
	wantModule(t, modules, err, string(glow))
}

func TestReadStartsWhereStdinStands(t *testing.T) {
	path, rest := t.TempDir()+"/big", strings.Repeat("\x00rest", headSize)
	if err := os.WriteFile(path, []byte("skip"+rest), 0o666); err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = f.Close() })
	_, _ = f.Seek(4, io.SeekStart)
	var got []byte
	err = Read(Path{Name: Stdin}, f, func(s Stream) { got, _ = io.ReadAll(s.Reader) })
	if err != nil || string(got) != rest {
		t.Errorf("got %d bytes and error %v, want the last %d", len(got), err, len(rest))
	}
}
