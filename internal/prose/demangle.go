package prose

import (
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"
)

// The demangler recurses as deep as a name nests, and a name that refers back to
// its own parts can double in length with every few bytes.
const (
	maxMangled       = 1024
	maxDemangledBits = 12
	maxPlain         = 80 // a plain symbol no longer than this is within both
)

// Demangle spells a C++ or Rust symbol as its source does, as in "cos(float)"
// for "_Z3cosf". Any other name, and one past the limits, stays as it is.
func Demangle(name string) string {
	if _, text, ok := demanglePlain(name); ok {
		return text
	}
	return demangled(name)
}

// DemangleBare is Demangle without the types of parameters and templates.
func DemangleBare(name string) string {
	if bare, _, ok := demanglePlain(name); ok {
		return bare
	}
	return demangled(name, demangle.NoParams, demangle.NoTemplateParams)
}

// Demangler is for a view that repeats names: demangling one at each of its calls
// would take longer than all the rest of a table. Goroutines may share it.
type Demangler struct{ known sync.Map }

// Demangle is like the function of that name, and remembers its answers.
func (d *Demangler) Demangle(name string) string {
	if !isMangled(name) {
		return name
	}
	if text, ok := d.known.Load(name); ok {
		return text.(string)
	}
	text := Demangle(name)
	d.known.Store(name, text)
	return text
}

func isMangled(name string) bool {
	return len(name) <= maxMangled && (strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "_R"))
}

func demangled(name string, options ...demangle.Option) string {
	if !isMangled(name) {
		return name
	}
	text := demangle.Filter(name, append(options, demangle.MaxLength(maxDemangledBits))...)
	if text == "" || len(text) >= 1<<maxDemangledBits {
		return name
	}
	return text
}
