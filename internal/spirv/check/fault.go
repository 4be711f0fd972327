package check

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// Fault is a finding, with its place in a function's graph.
type Fault struct {
	finding.Finding
	// Block is the faulty block, or the source of the faulty edge. It is
	// NoBlock if the fault lies in no block.
	Block spirv.BlockIndex
	// Target is where the faulty edge leads. It is NoBlock if the fault is not
	// that of an edge.
	Target spirv.BlockIndex

	// cause is shared by the faults of one rule that one mistake brings about,
	// such as each use of an id that is never defined. It is 0 for most.
	cause uint64
	reach reach
	rule  *finding.Rule
}

// Word implements finding.Wording.
func (f *Fault) Word(into *finding.Finding) { *into = f.Finding }

// report records a fault of the instruction at a place. The ids that the
// message names become the finding's ids.
func (p *pass) report(rule *finding.Rule, at spirv.Pos, format string, args ...any) *Fault {
	fault := &Fault{
		Finding: finding.Finding{Rule: rule.Name, Severity: rule.Severity, Offset: at.Offset()},
		Block:   spirv.NoBlock,
		Target:  spirv.NoBlock,
		reach:   p.reach,
		rule:    rule,
	}
	p.faults = append(p.faults, fault)
	fault.Message = fmt.Sprintf(format, args...)
	for _, arg := range args {
		switch arg := arg.(type) {
		case spirv.ID:
			fault.about(arg)
		case described:
			fault.about(arg.id)
		case idList:
			fault.about(arg.shown()...)
		}
	}
	p.locate(fault, at)
	return fault
}

func (p *pass) locate(fault *Fault, at spirv.Pos) {
	source := p.m.SourceAt(at)
	if f := p.m.FunctionAt(at); f != nil {
		fault.Function, fault.FunctionName = doc.Some(uint32(f.ID)), doc.Maybe[string]{Value: clip(f.Name), Present: f.Named}
		if fault.Block = f.BlockAt(at); fault.Block != spirv.NoBlock && f.Blocks[fault.Block].Start == at {
			// A label seldom has a line of its own.
			source = p.m.SourceIn(f.Blocks[fault.Block].Span)
		}
	}
	if source.Known {
		fault.Source = doc.Some(doc.Source{File: source.File, Line: int(source.Line)})
	}
}

// about adds to the ids involved.
func (f *Fault) about(ids ...spirv.ID) *Fault {
	for _, id := range ids {
		if id != 0 && !slices.Contains(f.IDs, uint32(id)) {
			f.IDs = append(f.IDs, uint32(id))
		}
	}
	return f
}

func (f *Fault) note(format string, args ...any) *Fault {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
	return f
}

// oncePer keeps only the first fault of this rule that gives the same number.
func (f *Fault) oncePer(number uint32) *Fault {
	f.cause = causeOf(number)
	return f
}

func causeOf(number uint32) uint64 { return 1<<32 | uint64(number) }

type ruleCause struct {
	rule  string
	cause uint64
}

// withoutRepeats drops the faults whose cause an earlier one has reported.
func withoutRepeats(faults []*Fault) []*Fault {
	seen := map[ruleCause]bool{}
	return slices.DeleteFunc(faults, func(f *Fault) bool {
		if f.cause == 0 {
			return false
		}
		key := ruleCause{f.Rule, f.cause}
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}

// first reports whether this is the pass's first fault of a rule for a number.
// It spares the wording of faults that withoutRepeats would drop.
func (p *pass) first(rule *finding.Rule, number uint32) bool {
	key := ruleCause{rule.Name, uint64(number)}
	if p.seen[key] {
		return false
	}
	if p.seen == nil {
		p.seen = map[ruleCause]bool{}
	}
	p.seen[key] = true
	return true
}
