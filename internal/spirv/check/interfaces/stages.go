package interfaces

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

var (
	interfaceType = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "interface-type", Severity: finding.Error,
		Summary: "An input or an output has a type that cannot pass between stages.",
		Explanation: `Locations hold integers and ordinary floats, and vectors, matrices, fixed arrays and structures of
them. A variable with a value for each vertex or primitive is an array.`,
	})
	flatMissing = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "flat-missing", Severity: finding.Error,
		Summary:     "A fragment shader has an integer or a double input that is not Flat.",
		Explanation: `Such values cannot be interpolated. Decorate the variable Flat, even if it is a built-in.`,
	})
)

// searches find types inside others. They are made for the first input or output.
type searches struct {
	unpassable, unlocatable, locatedMembers, builtIns func(spirv.ID) spirv.ID
}

// port is an input or an output of a stage.
type port struct {
	*checker
	variable spirv.Instruction
	id       spirv.ID
	data     spirv.Type
	model    grammar.ExecutionModel
	input    bool
}

func (p *port) has(kind grammar.Decoration) bool { return p.HasDecoration(p.id, kind) }

func (p *port) name() rule.Words {
	return rule.Phrase("the %v %s %v", p.model, direction(p.input), p.ValueName(p.id))
}

func direction(input bool) string {
	if input {
		return "input"
	}
	return "output"
}

func (p *port) report(r *finding.Rule, vuid string) *rule.Fault {
	return p.reportAt(r, p.variable).VUID(rule.StandaloneVUID(vuid))
}

func (k *checker) checkStageVariables(entry *spirv.EntryPoint, variables []spirv.Instruction) {
	taken := occupancy{}
	for _, v := range variables {
		if !passesBetweenStages(v) {
			continue
		}
		use := variableUse{v.Result(), entry.Model}
		f, judged := k.judged[use]
		if !judged {
			p := port{k, v, v.Result(), k.HeldBy(v), entry.Model, v.StorageClass() == grammar.StorageClassInput}
			f = p.check()
			k.judged[use] = f
		}
		if f != nil {
			taken.take(k.Context, entry, v, f)
		}
	}
}

// check returns the locations that a port takes, or nil if it has none or is at fault.
func (p *port) check() *footprint {
	if !p.data.Defined() {
		return nil
	}
	p.checkMesh()
	if !p.Env.IsVulkan() {
		return nil
	}
	p.checkInterpolation()
	if p.has(grammar.DecorationBuiltIn) {
		return nil
	}
	if p.unpassable == nil {
		p.prepareSearches()
	}
	if !p.checkType() || !hasLocations(p.model) {
		return nil
	}
	p.checkFragmentOnly()
	return p.locate()
}

func (k *checker) prepareSearches() {
	isStruct := func(t spirv.Type) bool { return t.Op() == grammar.OpTypeStruct }
	k.unpassable = k.Layout().Find(layout.Search{Is: func(t spirv.Type) bool { return unpassableVUID(t) != "" }})
	k.unlocatable = k.Layout().Find(layout.Search{Enters: isStruct, Is: func(t spirv.Type) bool {
		return !isStruct(t) && t.Op() != grammar.OpTypeArray && t.Op() != grammar.OpTypeMatrix && !isNumeric(t)
	}})
	k.locatedMembers = k.Layout().Find(layout.Search{Enters: isStruct, Is: func(t spirv.Type) bool {
		return isStruct(t) && k.HasAnywhere(t, grammar.DecorationLocation)
	}})
	k.builtIns = k.Layout().Find(layout.Search{Enters: isStruct, Is: func(t spirv.Type) bool {
		return isStruct(t) && k.HasAnywhere(t, grammar.DecorationBuiltIn)
	}})
}

// unpassableVUID names the rule that bars a type from inputs and outputs, if one does.
func unpassableVUID(t spirv.Type) string {
	switch {
	case t.PointsInto(grammar.StorageClassPhysicalStorageBuffer):
		return "Input-09557"
	case !t.IsFloat() || !t.HasEncoding():
		return ""
	}
	switch t.FloatingPointEncoding() {
	case grammar.FPEncodingBFloat16KHR:
		return "OpTypeFloat-10370"
	case grammar.FPEncodingFloat8E4M3EXT, grammar.FPEncodingFloat8E5M2EXT:
		return "OpTypeFloat-10823"
	}
	return ""
}

func (p *port) checkType() bool {
	culprit := p.Type(p.unpassable(p.data.ID))
	if culprit.Defined() {
		p.report(interfaceType, unpassableVUID(culprit)).Say("%v holds a %v", p.name(), culprit).
			Note("pass its bits in an integer")
	}
	return !culprit.Defined()
}

// scalarOf returns the component of a vector, and any other type as it is.
func scalarOf(t spirv.Type) spirv.Type {
	if t.Op() == grammar.OpTypeVector || t.Op() == grammar.OpTypeVectorIdEXT {
		return t.Element()
	}
	return t
}

func isNumeric(t spirv.Type) bool { return scalarOf(t).IsInt() || scalarOf(t).IsFloat() }

func isArray(t spirv.Type) bool {
	return t.Op() == grammar.OpTypeArray || t.Op() == grammar.OpTypeRuntimeArray
}

func (p *port) checkInterpolation() {
	fragment := p.model == grammar.ExecutionModelFragment
	vuid := ""
	switch {
	case fragment && p.input:
		discrete := scalarOf(p.data).IsInt() || p.data.IsFloat() && p.data.Width() == 64
		if discrete && !p.has(grammar.DecorationFlat) {
			p.ReportLack(flatMissing, p.variable.Pos, p.id, grammar.DecorationFlat).VUID(rule.StandaloneVUID("Flat-04744")).
				Say("%v has type %v, but is not decorated Flat", p.name(), p.data)
		}
		return
	case fragment:
		vuid = "Flat-06201"
	case p.model == grammar.ExecutionModelVertex && p.input:
		vuid = "Flat-06202"
	default:
		return
	}
	for _, kind := range [...]grammar.Decoration{
		grammar.DecorationFlat, grammar.DecorationNoPerspective, grammar.DecorationSample, grammar.DecorationCentroid,
	} {
		if p.has(kind) {
			p.report(rule.DecorationMisplaced, vuid).Say("%v is decorated %v, but is never interpolated", p.name(), kind)
		}
	}
}

func (p *port) checkFragmentOnly() {
	fragment := p.model == grammar.ExecutionModelFragment
	switch {
	case !fragment && !p.input && p.has(grammar.DecorationIndex):
		p.report(rule.DecorationMisplaced, "").Say("%v is decorated Index, which is for Fragment outputs", p.name())
	case !p.input || !p.has(grammar.DecorationPerVertexKHR):
	case !fragment:
		p.report(rule.DecorationMisplaced, "PerVertexKHR-06777").
			Say("%v is decorated PerVertexKHR, which is for Fragment inputs", p.name())
	case !isArray(p.data):
		p.report(interfaceType, "Input-06778").Say("%v is decorated PerVertexKHR, but has type %v", p.name(), p.data).
			Note("it must be an array, with an element for each vertex")
	}
}

func (p *port) checkMesh() {
	mesh := p.model == grammar.ExecutionModelMeshEXT
	// spirv-val applies these rules only if the first entry point is of the same stage.
	if !p.Has(grammar.CapabilityMeshShadingEXT) || p.EntryPoints[0].Model != p.model {
		return
	}
	wrongWay := mesh && p.input || p.model == grammar.ExecutionModelFragment && !p.input
	switch {
	case wrongWay && p.has(grammar.DecorationPerPrimitiveEXT):
		p.report(rule.DecorationMisplaced, "").Say("%v is decorated PerPrimitiveEXT", p.name()).
			Note("that is for MeshEXT outputs and Fragment inputs")
	case mesh && !p.input && !isArray(p.data) && !p.has(grammar.DecorationBuiltIn):
		p.report(interfaceType, "").Say("%v has type %v", p.name(), p.data).
			Note("it must be an array, with an element for each vertex or primitive")
	}
}
