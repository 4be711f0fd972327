// Package container is the family of rules for the file itself: its header, its
// end, and the encoding of each instruction.
package container

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Family holds this package's checks.
var Family rule.Family

func init() {
	Family.OnModule(Ending)
	Family.OnModule(header)
}

// The words of the header.
const (
	versionWord spirv.Pos = 1
	boundWord   spirv.Pos = 3
)

var (
	badHeader = rule.Declare(rule.Container, finding.Rule{
		Name: "bad-header", Severity: finding.Error,
		Summary: "The magic number or the version word is not that of SPIR-V, or the header runs into text.",
		Explanation: `A module starts with the magic number 0x07230203 and a version word of the form
0x00MMmm00. Anything else means that the file is not SPIR-V, or that its start was overwritten.`,
	})
	versionNotAllowed = rule.Declare(rule.Container, finding.Rule{
		Name: "version-not-allowed", Severity: finding.Error,
		Summary: "The module's version is newer than the target environment accepts.",
		Explanation: `Each environment accepts SPIR-V up to some version: Vulkan 1.0 takes 1.0, Vulkan 1.1
takes 1.3, Vulkan 1.2 takes 1.5 and Vulkan 1.3 takes 1.6. Compile for the environment that will load
the module, or name a newer one with --target-env.`,
	})
)

func header(c *rule.Context) {
	version, newest := c.Version, c.Env.Version()
	switch {
	case version&0xff0000ff != 0 || version < grammar.MakeVersion(1, 0):
		c.Report(badHeader, versionWord).
			Say("the version word %#08x is not a version of SPIR-V", uint32(version)).
			Note("version 1.3, for example, is 0x00010300")
	case version > newest:
		c.Report(versionNotAllowed, versionWord).
			Say("the module is SPIR-V %v, but %v accepts no version after %v", version, c.Env, newest)
	}
	if limit := c.Options.Limits.IDBound; uint(c.Bound) > limit {
		c.Report(idBound, boundWord).Say("the id bound is %d, over the limit of %d", c.Bound, limit)
	}
}

var (
	truncated = rule.Declare(rule.Container, finding.Rule{
		Name: "truncated", Severity: finding.Error,
		Summary: "The file ends before the module does.",
		Explanation: `The usual causes are a write that was not flushed, and a size given in words where
bytes were meant. What the file does hold is checked, but nothing is said of the ids that the lost
part may have defined.`,
	})
	trailingBytes = rule.Declare(rule.Container, finding.Rule{
		Name: "trailing-bytes", Severity: finding.Error,
		Summary: "Padding or other bytes follow the last instruction.",
		Explanation: `A module does not state its length, so a consumer reads instructions up to the size
that it is given, and fails on whatever follows the last one, zeros included. Write or pass only the
module's own bytes. "binspect scan --extract" cuts modules out of larger files.`,
	})
)

// Ending reports a file that does not end where its module does. It is the one
// check that needs no header.
func Ending(c *rule.Context) {
	end := c.All().End
	switch {
	case c.Damage != nil:
		decodingStopped(c, c.Damage)
	case c.EndsInPreamble() && c.Survey().LostStart: // which outside-function reports
	case c.EndsInPreamble():
		c.Report(truncated, end).Say("the module ends before its first function").
			Note("the last instruction is whole, so the file was cut between two, or never finished")
	case c.Padding > 0 && !c.CutShort():
		reportTrailing(c, end, "the module is followed by "+prose.Count(c.Padding, "zero byte"))
	}
}

func reportTrailing(c *rule.Context, end spirv.Pos, message string) {
	c.Report(trailingBytes, end).Say("%s", message).
		Note("the module itself is the first %d of the file's %d bytes", end.Offset(), c.Size)
}

func decodingStopped(c *rule.Context, damage *spirv.Error) {
	if derailed(c) {
		return
	}
	broken, cause, at := truncated, damage.Cause, spirv.Pos(damage.Offset/4)
	switch damage.Kind {
	case spirv.BadHeader:
		broken = badHeader
	case spirv.BadWordCount:
		broken = wordCount
	case spirv.TrailingBytes:
		if !c.CutShort() {
			reportTrailing(c, at, cause)
			return
		}
		cause = "the file ends inside the first word of a function"
	}
	fault := c.Report(broken, at).Say("%s", cause)
	if f := c.FunctionAt(at - 1); f != nil && !f.Terminated {
		fault.Within(at-1).About(f.ID).
			Note("the rest of %v, and whatever followed it, could not be checked", c.FunctionName(f.ID))
	}
}

// derailed reports whether decoding went astray after a wrong word count, which
// is then the cause of the damage.
func derailed(c *rule.Context) bool {
	miscount, functions := c.Survey().LastMiscount, c.Functions
	return miscount != 0 && (len(functions) == 0 || functions[len(functions)-1].Start <= miscount)
}
