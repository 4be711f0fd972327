package report

import (
	"fmt"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// Notes says what is odd about the end of a module that decodes: padding, or
// signs that the file was cut between two instructions. No view would show why
// something is missing.
func Notes(m *spirv.Module) []string {
	var notes []string
	end := m.Size - m.Padding
	if m.Padding > 0 {
		note := fmt.Sprintf("the module ends at %#x, and %d zero bytes of padding follow", end, m.Padding)
		notes = append(notes, note)
	}
	if lack := whatIsMissing(m); lack != "" {
		notes = append(notes, fmt.Sprintf("the module ends at %#x, %s; it may have been cut short", end, lack))
	}
	return notes
}

func whatIsMissing(m *spirv.Module) string {
	if n := len(m.Functions); n > 0 && !m.Functions[n-1].Terminated {
		return "inside " + identityOf(&m.Functions[n-1]).Label()
	}
	needsNoFunction := m.Has(grammar.CapabilityLinkage) || m.Has(grammar.CapabilityGraphARM)
	if len(m.Functions) == 0 && (m.MemoryPos == 0 || !needsNoFunction) {
		return "before any function"
	}
	// Entry points and names come first, and so may tell of what was lost.
	if id := m.NamedButUndefined(); id != 0 {
		return "without defining " + id.String()
	}
	return ""
}
