package interfaces

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

var (
	locationMissing = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "location-missing", Severity: finding.Error,
		Summary: "An input or an output has no location.",
		Explanation: `Vulkan matches stages by location, never by name. Each variable that is not a built-in has a
Location, or is a Block whose members all have one.`,
	})
	locationInvalid = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "location-invalid", Severity: finding.Error,
		Summary: "A member has a Location though what holds it has one too, or a Component does not fit its type.",
		Explanation: `Members follow one another from the location of their variable. To place them one by one,
make the structure a Block and take the Location off the variable. Component places a scalar or a vector, or
an array of them, within the four 32-bit components of a location; a 64-bit number takes 0 and 1, or 2 and 3.`,
	})
	locationOverlap = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "location-overlap", Severity: finding.Error,
		Summary: "Two inputs, or two outputs, take the same component of a location.",
		Explanation: `A location has four 32-bit components. A matrix takes one location for each column, an array
one for each element, and a dvec3 or a dvec4 takes two, so the next variable must start further on.`,
	})
)

const (
	perLocation = 4 // components
	// maxLocations is where the search for overlaps ends. Devices have 32 or so.
	maxLocations = 4096
)

func hasLocations(model grammar.ExecutionModel) bool { return model <= grammar.ExecutionModelFragment }

// footprint is the components that a variable takes.
type footprint struct {
	space space
	*claim
}

// space is a range of locations that is numbered by itself.
type space struct {
	input, patch, secondSource bool
	stream                     uint32
}

// run is some components in a row, repeated for each element of an array. It
// counts components from the start of location 0.
type run struct {
	member                       spirv.Member
	first, length, repeats, step uint64
}

// isArrayed reports whether the port's outer array only counts vertices.
func (p *port) isArrayed() bool {
	switch p.model {
	case grammar.ExecutionModelTessellationControl:
		return !p.has(grammar.DecorationPatch)
	case grammar.ExecutionModelTessellationEvaluation:
		return p.input && !p.has(grammar.DecorationPatch)
	case grammar.ExecutionModelGeometry:
		return p.input
	}
	return p.input && p.has(grammar.DecorationPerVertexKHR)
}

func (p *port) locate() *footprint {
	t := p.data
	if isArray(t) && p.isArrayed() {
		t = t.Element()
	}
	if p.builtIns(t.ID) != 0 {
		return nil
	}
	f := &footprint{space: space{input: p.input, patch: p.has(grammar.DecorationPatch)}}
	if p.model == grammar.ExecutionModelGeometry && !p.input && p.Has(grammar.CapabilityGeometryStreams) {
		stream, _ := p.Decoration(p.id, grammar.DecorationStream)
		f.space.stream = stream.Value()
	}
	switch {
	case p.has(grammar.DecorationLocation):
		index, _ := p.Decoration(p.id, grammar.DecorationIndex)
		f.space.secondSource = index.Value() == 1
		f.claim = claimOf(p.locateWhole(t))
	case p.HasDecoration(t.ID, grammar.DecorationBlock):
		if _, done := p.blockClaims[t.ID]; !done {
			p.blockClaims[t.ID] = claimOf(p.locateMembers(t))
		}
		f.claim = p.blockClaims[t.ID]
	case t.Op() == grammar.OpTypeStruct:
		p.reportNoLocation(p.id, "Location-04917").Say("%v has no Location", p.name()).
			Note("its members' own would count only if %v were a Block", t)
	default:
		p.reportNoLocation(p.id, "Location-04916").Say("%v has no Location", p.name())
	}
	if f.claim == nil {
		return nil
	}
	return f
}

func (p *port) reportNoLocation(id spirv.ID, vuid string) *rule.Fault {
	return p.ReportLack(locationMissing, p.variable.Pos, id, grammar.DecorationLocation, grammar.DecorationBuiltIn).
		About(p.id).VUID(rule.StandaloneVUID(vuid))
}

func (p *port) locateWhole(t spirv.Type) []run {
	element := t
	if t.Op() == grammar.OpTypeArray {
		element = t.Element()
	}
	if !p.canLocate(element) {
		return nil
	}
	r := p.runOf(p.id, spirv.Whole, element)
	if each := p.Layout().Locations(element.ID); each > 0 {
		r.repeats, r.step = p.Layout().Locations(t.ID)/each, layout.Multiply(each, perLocation)
	}
	return []run{r}
}

func (p *port) locateMembers(block spirv.Type) (runs []run) {
	for i := range block.MemberTypes() {
		member, t := spirv.Member(i), block.Member(i)
		if !p.IsMemberDecorated(block.ID, member, grammar.DecorationLocation) {
			p.reportNoLocation(block.ID, "Location-04919").
				Say("%v has no Location, and neither has %v", p.name(), p.PartName(block.ID, member))
			return nil
		}
		if !p.canLocate(t) {
			return nil
		}
		r := p.runOf(block.ID, member, t)
		if isArray(t) && r.length < perLocation {
			r.repeats = p.Layout().Locations(t.ID)
		}
		if r.first < maxLocations*perLocation {
			runs = append(runs, r)
		}
	}
	return runs
}

// runOf returns the run of one value, at the place that a variable or a member is given.
func (p *port) runOf(id spirv.ID, member spirv.Member, t spirv.Type) run {
	location, _ := p.MemberDecoration(id, member, grammar.DecorationLocation)
	r := run{member, uint64(location.Value()) * perLocation, p.Layout().Components(t.ID), 1, perLocation}
	if r.length == 0 {
		r.length = layout.Multiply(p.Layout().Locations(t.ID), perLocation)
	} else if component, has := p.MemberDecoration(id, member, grammar.DecorationComponent); has {
		r.first += uint64(component.Value())
		if why, _ := componentFault(p.Context, t, component.Value()); why != "" {
			r.length = 0 // which leaves it to that rule
		}
	}
	return r
}

// canLocate reports the fault if a type cannot be given a location as a whole.
func (p *port) canLocate(t spirv.Type) bool {
	if culprit := p.locatedMembers(t.ID); culprit != 0 {
		p.report(locationInvalid, "Location-04918").About(culprit).
			Say("in %v, members of %v have a Location, and so does what holds them", p.name(), p.TypeName(culprit)).
			Note("keep only one of the two")
		return false
	}
	if culprit := p.unlocatable(t.ID); culprit != 0 {
		p.report(interfaceType, "").About(culprit).
			Say("%v holds the type %v, which cannot have a location", p.name(), p.TypeName(culprit))
		return false
	}
	return true
}
