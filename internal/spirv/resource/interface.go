package resource

import (
	"cmp"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// Interface is an input or an output of a stage.
type Interface struct {
	Variable
	Index         doc.Maybe[uint64] `json:"index" doc:"Of a fragment output, for dual-source blending."`
	ArrayedLength doc.Maybe[uint64] `json:"arrayed_length" doc:"Of the outer array that counts vertices or primitives, which array and location_count leave out."`
	Signal
}

// Signal is an input or an output, or a member of one.
type Signal struct {
	Name Name `json:"name"`
	Shape
	Location      doc.Maybe[uint64] `json:"location" doc:"Its own, or the one that it takes from its place; null for built-ins."`
	Component     doc.Maybe[uint64] `json:"component"`
	LocationCount uint64            `json:"location_count"`
	BuiltIn       doc.Maybe[string] `json:"built_in"`
	Interpolation doc.Maybe[string] `json:"interpolation" doc:"per_vertex, flat, noperspective or null."`
	Sampling      doc.Maybe[string] `json:"sampling" doc:"sample, centroid or null."`
	Patch         bool              `json:"patch"`
	PerPrimitive  bool              `json:"per_primitive"`
	Members       []Signal          `json:"members" doc:"Those of a struct, also through arrays."`
	Shortened     bool              `json:"members_omitted,omitzero" doc:"Its members are past a limit."`

	IsBlock bool `json:"-"`
}

// Label names an input or an output for people: by its own name, its type's,
// the built-in that it is, or its id.
func (v *Interface) Label() string {
	return cmp.Or(v.Name.Value, v.BuiltIn.Value, v.TypeName.Value, v.ID.String())
}

func compareInterfaces(a, b Interface) int {
	return cmp.Or(compareNullLast(a.Location, b.Location),
		cmp.Compare(a.Component.Value, b.Component.Value), cmp.Compare(a.Index.Value, b.Index.Value))
}

// qualifiers are the decorations that members inherit.
type qualifiers uint16

const (
	perVertex qualifiers = 1 << iota
	flat
	noPerspective
	perSample
	centroid
	perPatch
	perPrimitive
	perTask
)

// qualifierDecorations is in the order of the bits.
var qualifierDecorations = [...]grammar.Decoration{
	grammar.DecorationPerVertexKHR, grammar.DecorationFlat, grammar.DecorationNoPerspective, grammar.DecorationSample,
	grammar.DecorationCentroid, grammar.DecorationPatch, grammar.DecorationPerPrimitiveEXT, grammar.DecorationPerTaskNV,
}

func (r *reflector) interfaceVariable(v Variable, model grammar.ExecutionModel) Interface {
	in := r.m.Def(v.ID)
	t, isInput := r.m.HeldType(in), in.StorageClass() == grammar.StorageClassInput
	w := signalWalk{r, maxNested + len(r.innermost(t).MemberTypes())}
	signal, q := w.signal(nameKey{v.ID, spirv.Whole}, t, doc.Maybe[uint64]{}, 0, 0)
	io := Interface{Variable: v, Signal: signal}
	if isArray(t) && isArrayed(model, isInput, q, r.decoration(v.ID, spirv.Whole, grammar.DecorationBuiltIn)) {
		io.ArrayedLength, io.Lengths = io.Array[0], r.lengths(t.Element())
		if io.Location.Present {
			io.LocationCount = r.layout.Locations(t.Element().ID)
		}
	}
	if model == grammar.ExecutionModelFragment && !isInput && io.Location.Present {
		io.Index = doc.Some(r.decoration(v.ID, spirv.Whole, grammar.DecorationIndex).Value)
	}
	return io
}

// isArrayed reports whether the outer array of a variable only counts vertices or primitives.
func isArrayed(model grammar.ExecutionModel, isInput bool, q qualifiers, builtIn doc.Maybe[uint64]) bool {
	switch grammar.BuiltIn(builtIn.Value) {
	case grammar.BuiltInTessLevelOuter, grammar.BuiltInTessLevelInner, grammar.BuiltInPrimitiveIndicesNV:
		return false
	}
	if q&(perPatch|perTask) != 0 {
		return false
	}
	switch model {
	case grammar.ExecutionModelTessellationControl:
		return true
	case grammar.ExecutionModelTessellationEvaluation, grammar.ExecutionModelGeometry:
		return isInput
	case grammar.ExecutionModelMeshNV, grammar.ExecutionModelMeshEXT:
		return !isInput
	}
	return model == grammar.ExecutionModelFragment && isInput && q&perVertex != 0
}

// signalWalk writes out the members of one variable.
type signalWalk struct {
	*reflector
	membersLeft int
}

// signal describes a variable or a member, which lies at next unless it has a
// location of its own. It also returns the qualifiers that it ends up with.
func (w *signalWalk) signal(
	key nameKey, t spirv.Type, next doc.Maybe[uint64], q qualifiers, depth int,
) (Signal, qualifiers) {
	own := func(kind grammar.Decoration) doc.Maybe[uint64] { return w.decoration(key.id, key.member, kind) }
	w.rowsLeft--
	s := Signal{Name: w.memberName(key.id, key.member), Shape: w.shape(t)}
	if builtIn := own(grammar.DecorationBuiltIn); builtIn.Present {
		s.BuiltIn = doc.Some(grammar.BuiltIn(builtIn.Value).String())
	} else {
		s.Location = cmp.Or(own(grammar.DecorationLocation), next)
	}
	for bit, kind := range qualifierDecorations {
		if own(kind).Present {
			q |= 1 << bit
		}
	}
	inner := w.innermost(t)
	s.IsBlock = w.has(inner.ID, grammar.DecorationBlock)
	switch count := len(inner.MemberTypes()); {
	case count == 0:
	case depth == maxDepth || count > w.membersLeft:
		s.Shortened = true
	default:
		w.membersLeft -= count
		q = w.addMembers(&s, inner, q, depth+1)
	}
	if s.Location.Present {
		s.Component, s.LocationCount = doc.Some(own(grammar.DecorationComponent).Value), w.layout.Locations(t.ID)
	}
	s.qualify(q)
	return s, q
}

// addMembers returns the qualifiers that all the members have.
func (w *signalWalk) addMembers(s *Signal, t spirv.Type, inherited qualifiers, depth int) qualifiers {
	common, next, placed := ^qualifiers(0), s.Location, s.Location.Present
	for i := range t.MemberTypes() {
		member, q := w.signal(nameKey{t.ID, spirv.Member(i)}, t.Member(i), next, inherited, depth)
		s.Members, common = append(s.Members, member), common&q
		if member.Location.Present {
			next = doc.Some(layout.Add(member.Location.Value, member.LocationCount))
		}
		if !placed && compareNullLast(member.Location, s.Location) < 0 {
			s.Location = member.Location
		}
	}
	return common
}

func (s *Signal) qualify(q qualifiers) {
	switch {
	case q&perVertex != 0:
		s.Interpolation = doc.Some("per_vertex")
	case q&flat != 0:
		s.Interpolation = doc.Some("flat")
	case q&noPerspective != 0:
		s.Interpolation = doc.Some("noperspective")
	}
	switch {
	case q&perSample != 0:
		s.Sampling = doc.Some("sample")
	case q&centroid != 0:
		s.Sampling = doc.Some("centroid")
	}
	s.Patch, s.PerPrimitive = q&perPatch != 0, q&perPrimitive != 0
}
