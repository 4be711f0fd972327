package rule

import (
	"cmp"
	"slices"
	"strings"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// yields reports whether the rules of a topic give way to any earlier cause. They
// judge instructions one by one, and so would repeat a mistake at each use of
// its result. The other topics mostly see to that themselves.
func (t Topic) yields() bool { return t >= Sections && t <= Limits }

// misleads reports whether a fault in a topic leaves it unclear what type or
// value the instruction was meant to define.
func (t Topic) misleads() bool {
	switch t {
	case Container, Calls, Values, Declarations, Operands, Memory, Images, Synchronization, DebugInfo:
		return true
	}
	return false
}

// judgesTypes reports whether a fault rests on the types of what its instruction uses.
func (f *Fault) judgesTypes() bool {
	t := f.topic()
	return t.yields() || t == Functions || t == Calls || t == EntryPoints || strings.HasSuffix(f.Rule.Name, "-type")
}

func (f *Fault) isError() bool { return f.Common().Severity() == finding.Error }

// doubt says how far the meaning of an id can be trusted.
type doubt uint8

const (
	trusted doubt = iota
	suspect       // its definition has a fault, or is built on a suspect type
	garbled       // it is defined twice, or by an instruction that cannot be read
)

// cascade finds the faults that only follow from another.
type cascade struct {
	*spirv.Module
	speakers []*Fault           // in file order, the error that speaks for each instruction that has any
	garbles  map[spirv.Pos]bool // the starts and the ends of the instructions whose fault Garbles
	// lostPreamble says that the declarations were not all read as they were meant.
	lostPreamble bool
	doubts       []doubt // by slot
	uses         []spirv.Use
}

// withoutCascades leaves one fault for each mistake. An invalid module keeps an
// error, unless an unknown opcode may account for all of them.
func withoutCascades(faults []*Fault) []*Fault {
	if !slices.ContainsFunc(faults, func(f *Fault) bool { return f.judgesTypes() || f.garbles }) {
		return faults
	}
	m := faults[0].module
	c := cascade{
		Module: m, speakers: make([]*Fault, 0, len(faults)), garbles: map[spirv.Pos]bool{},
		doubts: make([]doubt, m.SlotCount()),
	}
	for _, f := range faults {
		if f.isError() && c.All().Contains(f.Pos) {
			c.note(f)
		}
	}
	for in := range c.Instructions(c.Preamble()) {
		if in.Result() != 0 && c.usesSuspect(in, true) {
			c.mark(in, suspect)
		}
	}
	var spared *Fault
	first := slices.IndexFunc(faults, (*Fault).isError)
	staysAnError := func(f *Fault) bool { return f.isError() && !c.follows(f) }
	if first >= 0 && !slices.ContainsFunc(faults, staysAnError) && !c.takesIDsOnTrust() {
		spared = faults[first] // each error was put down to another, or to a cause that no rule reports
	}
	return slices.DeleteFunc(faults, func(f *Fault) bool { return f != spared && c.follows(f) })
}

func (c *cascade) takesIDsOnTrust() bool {
	for in := range c.Instructions(c.All()) {
		if !in.Op().Known() {
			return true
		}
	}
	return false
}

// speakerAt returns the error that speaks for an instruction, or nil.
func (c *cascade) speakerAt(p spirv.Pos) *Fault {
	i, found := slices.BinarySearchFunc(c.speakers, p, func(f *Fault, p spirv.Pos) int { return cmp.Compare(f.Pos, p) })
	if !found {
		return nil
	}
	return c.speakers[i]
}

// note takes the errors in file order.
func (c *cascade) note(f *Fault) {
	switch last := len(c.speakers) - 1; {
	case last < 0 || c.speakers[last].Pos != f.Pos:
		c.speakers = append(c.speakers, f)
	case c.speakers[last].topic().yields() && !f.topic().yields():
		c.speakers[last] = f
	}
	switch in := c.At(f.Pos); {
	case f.garbles:
		c.garbles[f.Pos], c.garbles[in.End()] = true, true
		c.lostPreamble = c.lostPreamble || c.Preamble().Contains(f.Pos)
		c.mark(in, garbled)
	case f.topic().misleads():
		c.mark(in, suspect)
	}
}

func (c *cascade) mark(in spirv.Instruction, d doubt) {
	if slot := c.Slot(in.Result()); slot >= 0 {
		c.doubts[slot] = max(c.doubts[slot], d)
	}
}

func (c *cascade) isGarbled(id spirv.ID) bool {
	slot := c.Slot(id)
	return slot >= 0 && c.doubts[slot] == garbled
}

// isSuspect looks ahead only from an instruction that defines nothing, so that no
// two faults can hide each other.
func (c *cascade) isSuspect(id spirv.ID, user spirv.Instruction) bool {
	slot := c.Slot(id)
	return slot < 0 || c.doubts[slot] != trusted && (c.DefPos(id) < user.Pos || user.Result() == 0)
}

// usesSuspect reports whether an instruction uses an id that is in doubt, or has
// a type that is. An undefined id counts only if asked for, since some rules are
// the ones that report it.
func (c *cascade) usesSuspect(in spirv.Instruction, undefinedToo bool) bool {
	c.uses, _ = c.AppendUses(c.uses[:0], in)
	return slices.ContainsFunc(c.uses, func(use spirv.Use) bool {
		def := c.Def(use.ID)
		if def.Pos == 0 {
			return undefinedToo
		}
		return c.isSuspect(use.ID, in) || def.Op().HasType() && c.isSuspect(def.Type(), in)
	})
}

func (c *cascade) follows(f *Fault) bool {
	if !c.All().Contains(f.Pos) {
		return false
	}
	in := c.At(f.Pos)
	switch {
	case f.garbles: // an id is not defined twice if the first definition was misread
		first := c.speakerAt(c.DefPos(in.Result()))
		return first != nil && first.Pos != f.Pos && first.garbles
	case c.followsGarble(f, in):
		return true
	case in.Op() == grammar.OpEntryPoint: // it stands for a whole shader, which may have many faults
		isSuspect := func(id spirv.ID) bool { return c.isSuspect(id, in) }
		return f.topic().yields() && slices.ContainsFunc(f.idsToSift(), isSuspect)
	case f.topic().yields():
		first := c.speakerAt(f.Pos)
		return first != nil && first != f || c.usesSuspect(in, true)
	}
	return f.judgesTypes() && c.usesSuspect(in, false)
}

// followsGarble reports whether a fault is next to a garbled instruction, is about
// a garbled id, or rests on declarations that could not all be read.
func (c *cascade) followsGarble(f *Fault, in spirv.Instruction) bool {
	if len(c.garbles) == 0 || f.topic() == Container {
		return false
	}
	adjoins := c.garbles[f.Pos] || c.garbles[in.End()]
	return adjoins || c.lostPreamble && f.judgesTypes() || slices.ContainsFunc(f.idsToSift(), c.isGarbled)
}
