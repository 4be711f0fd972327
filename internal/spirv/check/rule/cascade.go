package rule

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// yields reports whether the rules of a topic give way to an earlier cause. They
// judge instructions one by one, and so would repeat a mistake at each use of
// its result. The other topics see to that themselves.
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

// cascade finds the faults that only follow from another.
type cascade struct {
	*spirv.Module
	faulty  map[spirv.Pos]*Fault // the fault that speaks for each instruction
	suspect []bool               // by slot: the ids whose meaning is in doubt
	uses    []spirv.Use
}

// withoutCascades leaves one fault for each mistake. It drops nothing unless an
// error remains, or an id is undefined.
func withoutCascades(faults []*Fault) []*Fault {
	if !slices.ContainsFunc(faults, func(f *Fault) bool { return f.topic().yields() }) {
		return faults
	}
	m := faults[0].module
	c := cascade{Module: m, faulty: map[spirv.Pos]*Fault{}, suspect: make([]bool, m.SlotCount())}
	for _, f := range faults {
		if f.Common().Severity() != finding.Error {
			continue
		}
		if first := c.faulty[f.Pos]; first == nil || first.topic().yields() && !f.topic().yields() {
			c.faulty[f.Pos] = f
		}
	}
	c.findSuspects(faults)
	return slices.DeleteFunc(faults, c.follows)
}

// findSuspects marks the results of misleading faults, and the declarations and
// values that are built on a suspect type.
func (c *cascade) findSuspects(faults []*Fault) {
	for _, f := range faults {
		if f.Common().Severity() == finding.Error && f.topic().misleads() && c.isInstruction(f.Pos) {
			c.mark(c.At(f.Pos))
		}
	}
	for in := range c.Instructions(c.Preamble()) {
		if in.Result() != 0 && c.usesSuspect(in) {
			c.mark(in)
		}
	}
}

func (c *cascade) isInstruction(p spirv.Pos) bool { return c.All().Contains(p) }

func (c *cascade) mark(in spirv.Instruction) {
	if id := in.Result(); c.DefPos(id) == in.Pos {
		c.suspect[c.Slot(id)] = true
	}
}

// isSuspect counts only definitions before some place, so that no two faults
// can hide each other.
func (c *cascade) isSuspect(id spirv.ID, before spirv.Pos) bool {
	slot := c.Slot(id)
	return slot < 0 || c.suspect[slot] && c.DefPos(id) < before
}

func (c *cascade) usesSuspect(in spirv.Instruction) bool {
	c.uses, _ = c.AppendUses(c.uses[:0], in)
	return slices.ContainsFunc(c.uses, func(use spirv.Use) bool {
		typ := c.Def(use.ID).Type()
		return c.isSuspect(use.ID, in.Pos) || typ != 0 && c.isSuspect(typ, in.Pos)
	})
}

func (c *cascade) follows(f *Fault) bool {
	if !f.topic().yields() || !c.isInstruction(f.Pos) {
		return false
	}
	in := c.At(f.Pos)
	if in.Op() == grammar.OpEntryPoint {
		return false // it stands for a whole shader, which may have many faults
	}
	first := c.faulty[f.Pos]
	return first != nil && first != f || c.usesSuspect(in)
}
