// Package finding is what the checks of both formats have in common: rules,
// the faults that break them, and the report that caps and counts those.
//
// A check finds a Fault, which costs little to keep. It is put into words, as a
// Finding, only when it is shown.
package finding

import "github.com/binspect/binspect/internal/render/doc"

// Fault is one place where a file breaks a rule.
type Fault struct {
	Rule    *Rule
	Offset  int
	Wording Wording
	// Excusable says that some feature of a device would make the place legal.
	Excusable bool
}

// Severity returns that of the rule, unless the fault is excusable.
func (f Fault) Severity() Severity {
	if f.Excusable {
		return Warning
	}
	return f.Rule.Severity
}

// Wording knows the particulars of a fault.
type Wording interface {
	// Word fills in all of a finding but its rule, severity and offset. It may
	// be called any number of times, from several goroutines.
	Word(f *Finding)
}

// Message is the Wording of a fault of which there is no more to say.
type Message string

// Word implements Wording.
func (m Message) Word(f *Finding) { f.Message = string(m) }

// Finding is a fault in words.
type Finding struct {
	Rule         string                `json:"rule" doc:"The name of the rule."`
	Severity     Severity              `json:"severity" doc:"error or warning."`
	Message      string                `json:"message" doc:"What is wrong, in one line."`
	File         string                `json:"file,omitzero" doc:"The file that it is in, in a report of several."`
	Offset       int                   `json:"offset" doc:"The file offset of the faulty record."`
	Function     doc.Maybe[uint32]     `json:"function" doc:"The SPIR-V id or BEF index of the function."`
	FunctionName doc.Maybe[string]     `json:"function_name"`
	IDs          []uint32              `json:"ids" doc:"The SPIR-V ids or BEF registers involved."`
	Source       doc.Maybe[doc.Source] `json:"source" doc:"The source line, if the file records one."`
	Notes        []string              `json:"notes" doc:"The surroundings, and what would be legal instead."`
	Needs        doc.Maybe[string]     `json:"needs" doc:"The Vulkan feature that would make the place legal."`
	VUID         doc.Maybe[string]     `json:"vuid" doc:"The name of the rule in the Vulkan specification."`
}

// Finding puts the fault into words.
func (f Fault) Finding() Finding {
	worded := Finding{Rule: f.Rule.Name, Severity: f.Severity(), Offset: f.Offset}
	f.Wording.Word(&worded)
	return worded
}

// List returns the findings of some faults, each worded when it is asked for.
func List(faults []Fault) doc.List[Finding] {
	return doc.List[Finding]{Len: len(faults), Fill: func(row *Finding, i int) { *row = faults[i].Finding() }}
}
