package rule

import (
	"slices"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
)

// Fault is one place where a module breaks a rule. It keeps what is needed to
// word it, and is worded only if it is shown.
type Fault struct {
	Rule *finding.Rule
	Pos  spirv.Pos
	// Target is where the faulty edge leads. It is NoBlock if the fault is not
	// that of an edge.
	Target spirv.BlockIndex

	cause uint32 // only if hasCause

	hasCause, withdrawn, garbles, excusable bool

	*particulars
}

// particulars are what a fault needs only if it is shown. They are most of its size.
type particulars struct {
	module      *spirv.Module
	place       spirv.Pos // gives the function and the source line
	inVulkan    bool
	ids         []spirv.ID
	message     Words
	notes       []Words
	needs, vuid string

	// abridged is set in the empty particulars that abridged faults share.
	abridged *Abridgment
}

// Say gives the fault its message. The arguments are formatted later, so they
// must not change.
func (f *Fault) Say(format string, args ...any) *Fault {
	if f.abridged == nil {
		f.message = Phrase(format, args...)
	}
	return f
}

// Note adds a line below the message.
func (f *Fault) Note(format string, args ...any) *Fault {
	if f.abridged == nil {
		f.notes = append(f.notes, Phrase(format, args...))
	}
	return f
}

// About adds to the ids that the finding lists. It leaves out 0 and repeats.
func (f *Fault) About(ids ...spirv.ID) *Fault {
	for _, id := range ids {
		if f.abridged == nil && id != 0 && !slices.Contains(f.ids, id) {
			f.ids = append(f.ids, id)
		}
	}
	return f
}

// VUID names the rule as the Vulkan specification does. It is shown only if the
// module is checked for Vulkan.
func (f *Fault) VUID(name string) *Fault {
	if f.abridged == nil && f.inVulkan {
		f.vuid = name
	}
	return f
}

// Needs names the feature of a device that would make the place legal. The fault
// is then a warning.
func (f *Fault) Needs(feature string) *Fault {
	f.excusable = feature != ""
	if f.abridged == nil {
		f.needs = feature
	}
	return f
}

// Garbles says that the instruction cannot be taken at its word, so that the
// faults around it, and those of the id that it defines, only follow from this one.
func (f *Fault) Garbles() *Fault {
	f.garbles = true
	return f
}

func (f *Fault) topic() Topic { return catalog.TopicOf(f.Rule) }

// OncePer keeps only the module's first fault of this rule that gives the same
// number. It is for one mistake that shows in many places, such as an id that
// is never defined.
func (f *Fault) OncePer(cause uint32) *Fault {
	f.cause, f.hasCause = cause, true
	return f
}

// Within takes the fault's function and source line from another place.
func (f *Fault) Within(place spirv.Pos) *Fault {
	if f.abridged == nil {
		f.place = place
	}
	return f
}

// Withdraw takes the fault back.
func (f *Fault) Withdraw() { f.withdrawn = true }

// Block returns the block in which the fault lies, or NoBlock.
func (f *Fault) Block() spirv.BlockIndex {
	if function := f.module.FunctionAt(f.Pos); function != nil {
		return function.BlockAt(f.Pos)
	}
	return spirv.NoBlock
}

// Common returns the fault in the form that both formats share.
func (f *Fault) Common() finding.Fault {
	return finding.Fault{Rule: f.Rule, Offset: f.Pos.Offset(), Wording: f, Excusable: f.excusable}
}

// Word implements finding.Wording.
func (f *Fault) Word(worded *finding.Finding) {
	f = f.inFull()
	worded.Message = f.Rule.Summary
	if f.message != nil {
		worded.Message = f.message()
	}
	for _, note := range f.notes {
		worded.Notes = append(worded.Notes, note())
	}
	worded.Needs = doc.Maybe[string]{Value: f.needs, Present: f.needs != ""}
	worded.VUID = doc.Maybe[string]{Value: f.vuid, Present: f.vuid != ""}
	for _, id := range f.ids {
		worded.IDs = append(worded.IDs, uint32(id))
	}
	source := f.module.SourceAt(f.place)
	if function := f.module.FunctionAt(f.place); function != nil {
		worded.Function = doc.Some(uint32(function.ID))
		worded.FunctionName = doc.Maybe[string]{Value: function.ShortName(), Present: function.Named}
		if b := function.BlockAt(f.place); b != spirv.NoBlock && function.Blocks[b].Start == f.place {
			source = f.module.SourceIn(function.Blocks[b].Span) // a label seldom has a line of its own
		}
	}
	if source.Known {
		worded.Source = doc.Some(doc.Source{File: source.File, Line: int(source.Line)})
	}
}
