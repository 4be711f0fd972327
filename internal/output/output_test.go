package output

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// wantFiles compares all that is in the working directory with want.
func wantFiles(t *testing.T, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		got[filepath.ToSlash(path)] = string(data)
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func needUnix(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("skipped: this test needs the modes, links and devices of Unix")
	}
}

func TestFailureLosesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteFile("old", text("first")), WriteFile("old", text("second")))
	broken := errors.New("broken")
	half := func(w io.Writer) error { return errors.Join(text("half")(w), broken) }
	_, errNew := (&Directory{Path: "."}).WriteNew("new", half)
	for _, err := range []error{WriteFile("old", half), WriteFile("new", half), errNew} {
		if !errors.Is(err, broken) {
			t.Errorf("got %v, want the writer's error", err)
		}
	}
	wantFiles(t, map[string]string{"old": "second"})

	err := WriteFile("none/out", text(""))
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "write none/out: ") {
		t.Errorf("got %v, want an error about none/out", err)
	}
}

func TestModeAndLinksAreKept(t *testing.T) {
	needUnix(t)
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("d", 0o777), os.WriteFile("file", nil, 0o700),
		os.Symlink("../file", "d/link"), os.Symlink("made", "d/dangling"))
	must(t, WriteFile("d/link", text("a")), WriteFile("d/dangling", text("b")))
	wantFiles(t, map[string]string{"file": "a", "d/link": "a", "d/made": "b", "d/dangling": "b"})
	if info, err := os.Stat("file"); err != nil || info.Mode() != 0o700 {
		t.Errorf("got %v and error %v, want mode 0700", info, err)
	}
	must(t, os.Symlink("loop", "loop"))
	if WriteFile("loop", text("")) == nil {
		t.Error("wrote through a loop of links")
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	needUnix(t)
	r, w, err := os.Pipe()
	must(t, err)
	path := "/dev/fd/" + strconv.Itoa(int(w.Fd()))
	must(t, WriteFile(path, text("through")), w.Close())
	if got, _ := io.ReadAll(r); string(got) != "through" {
		t.Errorf("the pipe got %q", got)
	}
	must(t, r.Close())
}

func TestOverlookedFailureIsReported(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: this test needs /dev/full")
	}
	err := WriteFile("/dev/full", func(w io.Writer) error {
		_ = text("lost")(w)
		return nil
	})
	if want := "write /dev/full: no space left on device"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWriteNew(t *testing.T) {
	t.Chdir(t.TempDir())
	want := map[string]string{}
	for _, c := range [][2]string{
		{"a.spv", "a.spv"},
		{"a.spv", "a-2.spv"},
		{"a.spv", "a-3.spv"},
		{"../../etc/x.spv", "_.._etc_x.spv"},
		{`C:\x` + "\x1b[0m\n\xff\u202e.spv", "C__x__0m___.spv"},
		{"..", "_"},
		{".spv", "_.spv"},
		{"-rf.spv", "rf.spv"},
		{"nul.frag.spv", "_nul.frag.spv"},
		{"COM1.bef", "_COM1.bef"},
		{strings.Repeat("影", 300) + ".spv", strings.Repeat("影", 66) + ".spv"},
	} {
		path, err := (&Directory{Path: "out/deep"}).WriteNew(c[0], text(c[1]))
		if err != nil || filepath.ToSlash(path) != "out/deep/"+c[1] {
			t.Errorf("%q: got %q and error %v, want %q", c[0], path, err, c[1])
		}
		want["out/deep/"+c[1]] = c[1]
	}
	wantFiles(t, want)
}

func TestAbortRemovesWhatIsUnfinished(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, WriteFile("old", text("kept")))
	err := WriteFile("old", func(w io.Writer) error {
		err := text("half")(w)
		Abort()
		wantFiles(t, map[string]string{"old": "kept"})
		if unfinished.TryLock() {
			t.Error("writes can go on after Abort")
		}
		unfinished.Unlock()
		return err
	})
	if err == nil {
		t.Error("the aborted write succeeded")
	}
	wantFiles(t, map[string]string{"old": "kept"})
}

func TestClosedPipeOnEachSystem(t *testing.T) {
	for _, c := range []struct {
		system string
		errno  syscall.Errno
		want   bool
	}{
		{"linux", syscall.EPIPE, true}, {"linux", 109, false},
		{"windows", 109, true}, {"windows", 232, true}, {"windows", 112, false},
	} {
		if got := isClosedPipeOn(c.system, failure("out", c.errno)); got != c.want {
			t.Errorf("error %d on %s: got %v", c.errno, c.system, got)
		}
	}
}
