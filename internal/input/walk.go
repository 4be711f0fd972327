package input

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/binspect/binspect/internal/spare"
)

// Stdin is the name that stands for standard input.
const Stdin = "-"

// A Path is one input of a command.
type Path struct {
	Name  string
	Found bool  // met in a directory, not named by the user
	Err   error // why it cannot be opened or listed; Load and Read return it

	special bool // a pipe, a device or a link that leads to no regular file

	// Loans, unless it is nil, lends the memory for the file and for its modules.
	Loans *spare.Loans
}

// Walk yields the arguments in order, each directory replaced by the files
// below it in order of name. It holds only the listings of the directories it
// is inside. Links to directories are followed only as arguments, so there
// are no loops.
func Walk(args []string) iter.Seq[Path] {
	return func(yield func(Path) bool) {
		for _, name := range args {
			if !walkArgument(name, yield) {
				return
			}
		}
	}
}

func walkArgument(name string, yield func(Path) bool) bool {
	if name == Stdin {
		return yield(Path{Name: name})
	}
	info, err := os.Stat(name)
	if err == nil && info.IsDir() {
		return walkDirectory(name, yield)
	}
	return yield(Path{Name: name, Err: withoutPath(err)})
}

func walkDirectory(dir string, yield func(Path) bool) bool {
	entries, err := os.ReadDir(dir)
	if err != nil && !yield(Path{Name: dir, Found: true, Err: withoutPath(err)}) {
		return false
	}
	// filepath.Join would clean the path, and "link/.." is not ".".
	if !os.IsPathSeparator(dir[len(dir)-1]) {
		dir += string(os.PathSeparator)
	}
	for _, entry := range entries {
		name := dir + entry.Name()
		if entry.IsDir() {
			if !walkDirectory(name, yield) {
				return false
			}
		} else if !yield(found(name, entry.Type())) {
			return false
		}
	}
	return true
}

func found(name string, mode fs.FileMode) Path {
	p := Path{Name: name, Found: true, special: !mode.IsRegular()}
	if mode&fs.ModeSymlink == 0 {
		return p
	}
	if target, err := os.Stat(name); err == nil {
		p.special = !target.Mode().IsRegular()
	} else if p.expected() {
		p.Err = withoutPath(err)
	}
	return p
}

// expected reports whether it is an error for the file to hold no module.
func (p Path) expected() bool {
	if !p.Found {
		return true
	}
	// On other file systems, macOS keeps the attributes of a.spv in ._a.spv.
	isSidecar := strings.HasPrefix(filepath.Base(p.Name), "._")
	return !isSidecar && (p.hasExtension(".spv") || p.hasExtension(".bef"))
}

func (p Path) hasExtension(extension string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(p.Name), ".gz"), extension)
}

func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// IsDirectory reports whether a path leads to a directory.
func IsDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// SameFile reports whether two paths lead to one regular file.
func SameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	if errX != nil || errY != nil {
		return false
	}
	return x.Mode().IsRegular() && os.SameFile(x, y)
}
