package stage

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// NeedKind is a kind of execution mode that an instruction depends on.
type NeedKind uint8

// The kinds of need.
const (
	NeedDerivativeGroup NeedKind = iota
	NeedInterlock
	NeedVertices
	NeedPrimitives
	needKinds
)

var needModes = [needKinds][]grammar.ExecutionMode{
	NeedDerivativeGroup: {grammar.ExecutionModeDerivativeGroupQuadsKHR, grammar.ExecutionModeDerivativeGroupLinearKHR},
	NeedInterlock: {
		grammar.ExecutionModePixelInterlockOrderedEXT, grammar.ExecutionModePixelInterlockUnorderedEXT,
		grammar.ExecutionModeSampleInterlockOrderedEXT, grammar.ExecutionModeSampleInterlockUnorderedEXT,
		grammar.ExecutionModeShadingRateInterlockOrderedEXT, grammar.ExecutionModeShadingRateInterlockUnorderedEXT,
	},
	NeedVertices:   {grammar.ExecutionModeOutputVertices},
	NeedPrimitives: {grammar.ExecutionModeOutputPrimitivesEXT},
}

// Need is an instruction that requires an execution mode of every entry point
// that reaches it.
type Need struct {
	Pos   spirv.Pos
	Kind  NeedKind
	Count uint64 // the least that the mode must allow, of vertices or primitives
}

// Modes returns the execution modes of which one is required.
func (n Need) Modes() []grammar.ExecutionMode { return needModes[n.Kind] }

// In returns the models in which the need arises.
func (n Need) In() Models {
	if n.Kind == NeedDerivativeGroup {
		return GLCompute | TaskEXT | MeshEXT
	}
	return AnyModel
}

// MetBy reports whether an entry point has what is needed.
func (n Need) MetBy(m *spirv.Module, entry *spirv.EntryPoint) bool {
	if n.In()&ModelsOf(entry.Model) == 0 {
		return true
	}
	return slices.ContainsFunc(m.Modes(entry.Function), func(mode spirv.ExecutionMode) bool {
		enough := n.Count == 0 || len(mode.Operands) > 0 && uint64(mode.Operands[0]) >= n.Count
		return enough && slices.Contains(n.Modes(), mode.Mode)
	})
}

// need keeps the first need of each kind, unless a later one asks for more.
func (d *demands) need(n Need) {
	i := slices.IndexFunc(d.needs, func(kept Need) bool { return kept.Kind == n.Kind })
	if i < 0 {
		d.needs = append(d.needs, n)
	} else if n.Count > d.needs[i].Count {
		d.needs[i] = n
	}
}
