package check

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// The words of the header.
const (
	versionWord spirv.Pos = 1
	boundWord   spirv.Pos = 3
)

var (
	badHeader = finding.Rule{
		Name: "bad-header", Severity: finding.Error,
		Summary: "The magic number or the version word is not that of SPIR-V.",
		Explanation: `A module starts with the magic number 0x07230203 and a version word of the form
0x00MMmm00. Anything else means that the file is not SPIR-V, or that its start was overwritten.`,
	}
	versionNotAllowed = finding.Rule{
		Name: "version-not-allowed", Severity: finding.Error,
		Summary: "The module's version is newer than the target environment accepts.",
		Explanation: `Each environment accepts SPIR-V up to some version: Vulkan 1.0 takes 1.0, Vulkan 1.1
takes 1.3, Vulkan 1.2 takes 1.5 and Vulkan 1.3 takes 1.6. Compile for the environment that will load
the module, or name a newer one with --target-env.`,
	}
)

func (p *pass) header() {
	version := p.m.Version
	switch newest := p.env.Version(); {
	case version&0xff0000ff != 0 || version < spirv.MakeVersion(1, 0):
		p.report(&badHeader, versionWord, "the version word %#08x is not a version of SPIR-V", uint32(version)).
			note("version 1.3, for example, is 0x00010300")
	case version > newest:
		p.report(&versionNotAllowed, versionWord, "the module is SPIR-V %v, but %v accepts no version after %v", version, p.env, newest)
	}
}

var (
	truncated = finding.Rule{
		Name: "truncated", Severity: finding.Error,
		Summary: "The file ends before the module does.",
		Explanation: `The usual causes are a write that was not flushed, and a size given in words where
bytes were meant. What the file does hold is checked, but nothing is said of the ids that the lost
part may have defined.`,
	}
	trailingBytes = finding.Rule{
		Name: "trailing-bytes", Severity: finding.Error,
		Summary: "Padding or other bytes follow the last instruction.",
		Explanation: `A module does not state its length, so a consumer reads instructions up to the size
that it is given, and fails on whatever follows the last one, zeros included. Write or pass only the
module's own bytes. "binspect scan --extract" cuts modules out of larger files.`,
	}
)

// ending reports a file that does not end where its module does.
func (p *pass) ending() {
	m, end := p.m, p.m.All().End
	switch {
	case p.damage != nil:
		p.decodingStopped(p.damage)
	case p.endsInPreamble():
		p.report(&truncated, end, "the module ends before its first function").
			note("the last instruction is whole, so the file was cut between two, or never finished")
	case m.Padding > 0 && !p.cut():
		p.report(&trailingBytes, end, "the module is followed by %s", count(m.Padding, "zero byte")).
			note("the module itself is the first %d of the file's %d bytes", end.Offset(), m.Size)
	}
}

// endsInPreamble reports whether a module without functions shows that it was
// meant to go on.
func (c *Checker) endsInPreamble() bool {
	m := c.m
	return len(m.Functions) == 0 && !m.Has(grammar.CapabilityGraphARM) && (m.MemoryPos == 0 || !m.Has(grammar.CapabilityLinkage))
}

func (p *pass) decodingStopped(damage *spirv.Error) {
	if p.derailed() {
		return
	}
	rule, cause := &truncated, damage.Cause
	switch damage.Kind {
	case spirv.BadHeader:
		rule = &badHeader
	case spirv.BadWordCount:
		rule = &wordCount
	case spirv.TrailingBytes:
		if p.cut() {
			cause = "the file ends inside the first word of a function"
		} else {
			rule = &trailingBytes
		}
	}
	at := spirv.Pos(damage.Offset / 4)
	fault := p.report(rule, at, "%s", cause)
	switch f := p.m.FunctionAt(at - 1); {
	case rule == &trailingBytes:
		fault.note("the module itself is the first %d of the file's %d bytes", damage.Offset, p.m.Size)
	case f != nil && !f.Terminated:
		p.locate(fault, at-1)
		fault.about(f.ID).note("the rest of %v, and whatever followed it, could not be checked", p.function(f.ID))
	}
}

// derailed reports whether decoding went astray after a wrong word count, which
// is then the cause of the damage.
func (c *Checker) derailed() bool {
	misfit, functions := c.survey().lastMisfit, c.m.Functions
	return misfit != 0 && (len(functions) == 0 || functions[len(functions)-1].Start <= misfit)
}

var memoryModelMissing = finding.Rule{
	Name: "memory-model-missing", Severity: finding.Error,
	Summary: "The module has no OpMemoryModel.",
	Explanation: `Every module has one OpMemoryModel, after its capabilities and imports. It gives the
addressing model, which decides what functions may do with pointers.`,
}

func (p *pass) memoryModel() {
	if p.m.MemoryPos == 0 && p.whole() {
		p.report(&memoryModelMissing, spirv.HeaderWords, "the module has no OpMemoryModel")
	}
}

var idBound = finding.Rule{
	Name: "id-bound", Severity: finding.Error,
	Summary: "A result id is 0 or not below the header's bound, or the bound is over 4,194,303.",
	Explanation: `Consumers size their tables by the bound, so an id beyond it is written out of range.
A tool that adds instructions must raise the bound. If the bound is too large, "spirv-opt
--compact-ids" numbers the ids without gaps.`,
}

func (p *pass) bound() {
	if p.m.Bound > maxBound {
		p.report(&idBound, boundWord, "the id bound is %d, over the limit of %d", p.m.Bound, maxBound)
	}
}

func (p *pass) outOfBound(in spirv.Instruction) {
	switch id := in.Result(); {
	case id == 0:
		p.report(&idBound, in.Pos, "%v has the result id 0, but ids start at 1", in.Op())
		p.garbled = true
	case p.first(&idBound, 0):
		p.report(&idBound, in.Pos, "%v is not below the header's id bound, %d", instruction(in), p.m.Bound).oncePer(0).
			note("the largest id is %v, so the bound must be at least %d", p.survey().largest, uint64(p.survey().largest)+1)
	}
}

var idRedefined = finding.Rule{
	Name: "id-redefined", Severity: finding.Error,
	Summary: "Two instructions have the same result id.",
	Explanation: `An id is defined once in the whole module, not once in each function. This often
follows from copying a block or a function without giving the copy fresh ids.`,
}

func (p *pass) redefinition(in spirv.Instruction) {
	earlier := p.m.Def(in.Result())
	p.report(&idRedefined, in.Pos, "%v is defined again, by an %v", in.Result(), in.Op()).
		note("its first definition is the %v at %#x", earlier.Op(), earlier.Offset())
	// Its uses from here on would be taken for uses of the first definition.
	p.garbled = true
}
