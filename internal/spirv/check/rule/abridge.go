package rule

import (
	"cmp"
	"sync"

	"github.com/binspect/binspect/internal/spirv"
)

// maxInFull is how many faults of one rule a Reporter keeps the particulars of,
// if it abridges. That is far more than people are shown.
const maxInFull = 1000

// Abridgment lets a check drop the particulars of most of its faults, which would
// take many times the memory of the module. Should one of those be worded after
// all, the check runs once more and keeps everything.
type Abridgment struct {
	shared particulars
	twins  func() map[*Fault]*Fault
	missed bool // what was dropped was needed to sift the faults
}

// Abridge returns the faults that find gives when its Reporters abridge. Given nil,
// find must give the same faults in the same order. Nothing may change the result.
func Abridge(m *spirv.Module, find func(*Abridgment) []*Fault) []*Fault {
	a := &Abridgment{}
	a.shared = particulars{module: m, abridged: a}
	faults := find(a)
	if a.missed {
		return find(nil)
	}
	a.twins = sync.OnceValue(func() map[*Fault]*Fault {
		full, twins := find(nil), make(map[*Fault]*Fault, len(faults))
		for i := range min(len(faults), len(full)) {
			twins[faults[i]] = full[i]
		}
		return twins
	})
	return faults
}

// inFull returns the fault with its particulars.
func (f *Fault) inFull() *Fault {
	if f.abridged == nil {
		return f
	}
	return cmp.Or(f.abridged.twins()[f], f)
}

// idsToSift returns the ids that the fault is about. If they were dropped, the
// faults have to be found again.
func (f *Fault) idsToSift() []spirv.ID {
	if f.abridged != nil {
		f.abridged.missed = true
	}
	return f.ids
}
