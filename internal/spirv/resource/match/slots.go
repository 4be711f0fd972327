package match

import (
	"fmt"

	"github.com/binspect/binspect/internal/spirv/layout"
	"github.com/binspect/binspect/internal/spirv/resource"
)

// maxSlots bounds the components of one side of a link. Devices have about 128.
const maxSlots = 1 << 16

const componentsPerLocation = 4

// slotKey is a 32-bit component of a location. A per-patch and a per-vertex
// variable may both have it.
type slotKey struct {
	location, component uint64
	patch               bool
}

// slot is a component, and what lies in it.
type slot struct {
	slotKey
	owner *resource.Interface
	leaf  *resource.Signal // the owner, or its member
}

// slotter takes variables apart into slots.
type slotter struct {
	slots     []slot
	stepsLeft int
}

// slotsOf returns the slots of each of a stage's inputs or outputs.
func slotsOf(s *Stage, variables []resource.Interface) ([][]slot, error) {
	all, w := make([][]slot, len(variables)), slotter{stepsLeft: 8 * maxSlots}
	for i := range variables {
		v, start := &variables[i], len(w.slots)
		w.add(v, &v.Signal, 0)
		if w.stepsLeft < 0 || len(w.slots) > maxSlots {
			return nil, fmt.Errorf("%s: with %s, the interface is past the limit of %d components, or nests too deep",
				s.mention(), clip(v.Label()), maxSlots)
		}
		all[i] = w.slots[start:]
	}
	return all, nil
}

// add takes how many locations on from its first element the struct around s lies.
func (w *slotter) add(owner *resource.Interface, s *resource.Signal, shift uint64) {
	w.stepsLeft--
	if !s.Location.Present {
		return
	}
	if s.Shortened {
		w.stepsLeft = -1
	}
	count := max(s.Count().Value, 1)
	for element := uint64(0); element < count && w.stepsLeft >= 0; element++ {
		w.stepsLeft--
		moved := layout.Add(shift, element*(s.LocationCount/count))
		for i := range s.Members {
			w.add(owner, &s.Members[i], moved)
		}
		w.addNumbers(owner, s, s.Location.Value+moved)
	}
}

func (w *slotter) addNumbers(owner *resource.Interface, s *resource.Signal, location uint64) {
	width := layout.Multiply(s.Numbers.Rows, (s.Numbers.Bytes+3)/4) // of a column, in components
	for column := uint64(0); column < s.Numbers.Columns && w.stepsLeft >= 0; column++ {
		w.stepsLeft--
		for i := uint64(0); i < width && w.stepsLeft >= 0; i++ {
			at := s.Component.Value + i
			key := slotKey{location + at/componentsPerLocation, at % componentsPerLocation, s.Patch}
			w.slots, w.stepsLeft = append(w.slots, slot{key, owner, s}), w.stepsLeft-1
		}
		location += (width + componentsPerLocation - 1) / componentsPerLocation
	}
}
