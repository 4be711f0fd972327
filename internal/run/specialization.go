package run

import (
	"fmt"
	"sync"

	"github.com/binspect/binspect/internal/spirv/specialize"
)

// A Specialization sets specialization constants, and remembers which settings
// have found theirs in some file. One that is nil sets none.
type Specialization struct {
	Settings []specialize.Setting

	mu    sync.Mutex
	found map[string]bool // has each key that was tried
}

// Apply sets the constants of a subject. A setting without a constant is an error,
// unless it may have one in another file instead. Apply may be called concurrently.
func (sp *Specialization) Apply(s *Subject, mayMatchElsewhere bool) error {
	if sp == nil || len(sp.Settings) == 0 || s.SPIRV == nil {
		return nil
	}
	defaults := s.SPIRV.Constants()
	var own []specialize.Setting
	for _, setting := range sp.Settings {
		found := len(defaults.Named(setting.Key)) > 0
		if mayMatchElsewhere {
			sp.record(setting.Key, found)
		}
		if found || !mayMatchElsewhere {
			own = append(own, setting)
		}
	}
	var err error
	s.specialized, err = defaults.With(own)
	return err
}

func (sp *Specialization) record(key string, found bool) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	if sp.found == nil {
		sp.found = map[string]bool{}
	}
	sp.found[key] = sp.found[key] || found
}

// Unmatched returns an error if some setting was tried, and found its constant in
// no file. It is for after the last Apply.
func (sp *Specialization) Unmatched() error {
	if sp == nil {
		return nil
	}
	for _, s := range sp.Settings {
		if found, tried := sp.found[s.Key]; tried && !found {
			return fmt.Errorf("--spec %s=%s: none of the modules has that specialization constant", s.Key, s.Value)
		}
	}
	return nil
}

// Constants returns the values of a SPIR-V module's constants, as the job sets them.
func (s *Subject) Constants() *specialize.Constants {
	if s.specialized != nil {
		return s.specialized
	}
	return s.SPIRV.Constants()
}
