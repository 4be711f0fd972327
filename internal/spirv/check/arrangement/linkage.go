package arrangement

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

var (
	declarationOrder = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "declaration-order", Severity: finding.Error,
		Summary:     "A function without a body follows one that has a body.",
		Explanation: `The layout of a module puts all function declarations before the first definition.`,
	})
	declarationNotImported = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "declaration-not-imported", Severity: finding.Error,
		Summary: "A function has no body and is not imported.",
		Explanation: `A function without blocks must come from another module, which a LinkageAttributes
decoration of type Import says. SPIR-V has no forward declarations and needs none: a call may name a
function that is defined later.`,
	})
	definitionImported = rule.Declare(rule.Arrangement, finding.Rule{
		Name: "definition-imported", Severity: finding.Error,
		Summary: "A function has a body and is also imported.",
		Explanation: `An imported function gets its body from another module. Remove the body or the
decoration, or make the linkage Export.`,
	})
)

func (w *walker) linkage(f *spirv.Function) {
	imported := f.Linked && f.Linkage == grammar.LinkageTypeImport
	switch {
	case !f.IsDeclaration():
		if imported {
			w.Report(definitionImported, f.Start, f.ID).
				Say("%v has a body, but its linkage is Import", w.FunctionName(f.ID))
		}
	case !imported:
		if !w.strayed && w.Whole() { // stray code is a body that has lost its label
			w.Report(declarationNotImported, f.Start, f.ID).
				Say("%v has no body, and no Import linkage", w.FunctionName(f.ID)).
				Note("give it a body, or a LinkageAttributes decoration of type Import")
		}
	default:
		if first := w.FirstDefinition(); first != nil && first.Index < f.Index {
			w.Report(declarationOrder, f.Start, f.ID).
				Say("the declaration of %v follows a definition", w.FunctionName(f.ID)).
				Note("move it before %v, at %#x", w.FunctionName(first.ID), first.Start.Offset())
		}
	}
}
