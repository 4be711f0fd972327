// Package builtins is the family of rules for built-in variables: their types,
// their storage classes, and the stages that have them. Nearly all are Vulkan's.
package builtins

import (
	"fmt"

	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/stage"
)

// Family holds this package's checks.
var Family rule.Family

func init() { Family.OnModule(checkBuiltIns) }

var (
	builtInType = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "builtin-type", Severity: finding.Error,
		Summary: "A built-in has the wrong type.",
		Explanation: `Vulkan fixes the type of each built-in, but for the sign of integers. In a mesh shader, those of a
primitive are arrays with as many elements as OutputPrimitivesEXT says.`,
	})
	builtInStage = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "builtin-stage", Severity: finding.Error,
		Summary: "An entry point uses a built-in that its stage does not have.",
		Explanation: `Any reference from the entry point's functions counts, even in code that never runs. Vulkan has no
VertexId at all, and InstanceId only in ray tracing: a vertex shader uses VertexIndex and InstanceIndex.`,
	})
	builtInRequirement = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "builtin-requirement", Severity: finding.Error,
		Summary: "A built-in lacks an execution mode, a capability or a decoration that must go with it.",
		Explanation: `For example, FragDepth needs the mode DepthReplacing, tessellation levels the decoration Patch, and
Layer in a vertex shader the capability ShaderLayer. The message names what to add.`,
	})
	builtInDeclaration = rule.Declare(rule.Interfaces, finding.Rule{
		Name: "builtin-declaration", Severity: finding.Error,
		Summary: "A built-in is in the wrong storage class, is declared twice, or is mixed with other data.",
		Explanation: `What the pipeline gives to a stage is an Input, and what the stage writes is an Output. A
built-in has no Location or Component. A structure of built-ins is a Block, holds nothing else, and lies in no
other structure. An entry point has at most one such structure in each direction and, under Vulkan, each
built-in once. The subgroup built-ins and the descriptor heaps are variables of their own.`,
	})
)

// declared is a variable, a member or a constant that is decorated BuiltIn.
type declared struct {
	*rule.Context
	*builtIn
	target  spirv.ID
	member  spirv.Member
	pos     spirv.Pos // of the decoration
	data    spirv.Type
	faulted map[spirv.ID]bool // the targets, of all built-ins, that have been reported
}

func (d *declared) name() rule.Words {
	return rule.Phrase("the %v built-in, %v,", d.id, d.PartName(d.target, d.member))
}

func (d *declared) report(r *finding.Rule, vuid uint16) *rule.Fault {
	d.faulted[d.target] = true
	fault := d.Report(r, d.pos, d.target)
	if vuid != 0 {
		fault.VUID(fmt.Sprintf("VUID-%v-%[1]v-%05d", d.id, vuid))
	}
	return fault
}

func checkBuiltIns(c *rule.Context) {
	byTarget, faulted := map[spirv.ID][]declared{}, map[spirv.ID]bool{}
	blocks := map[spirv.ID][]grammar.BuiltIn{} // the built-in members of each structure
	for id, decoration := range c.Decorated(grammar.DecorationBuiltIn) {
		kind, def := grammar.BuiltIn(decoration.Value()), c.Def(id)
		d := declared{c, lookUp(kind), id, decoration.Member, decoration.Pos, c.HeldBy(def), faulted}
		known := d.builtIn != nil
		if !known {
			d.builtIn = &builtIn{id: kind}
		}
		if d.member != spirv.Whole {
			d.data = c.Type(id).Member(int(d.member))
			isHeap := kind == grammar.BuiltInSamplerHeapEXT || kind == grammar.BuiltInResourceHeapEXT
			if d.data.Defined() && !isHeap {
				blocks[id] = append(blocks[id], kind)
			}
		}
		switch {
		case kind == grammar.BuiltInWorkgroupSize:
			d.checkWorkgroupSize()
		case !c.Env.IsVulkan() || !def.Op().IsVariable() && !d.data.Defined():
		case !known:
			d.checkUnlisted()
		case len(byTarget[id]) < len(table):
			// More would be repeats, and each may cost a pass over the members.
			d.checkDeclaration()
			byTarget[id] = append(byTarget[id], d)
		}
	}
	checkBlocks(c, blocks)
	if len(byTarget) > 0 {
		checkStorage(c, byTarget)
		checkUses(c, byTarget)
	}
	checkLists(c, blocks, faulted)
}

func (d *declared) checkDeclaration() {
	switch {
	case d.form == neverMember && d.member != spirv.Whole:
		d.reportMember()
	case d.form < whereUsed && !d.typ.matches(d.Context, d.data):
		d.reportType(d.typ.name, d.vuids.typ)
	case d.form == perPatch && !d.isDecorated(grammar.DecorationPatch):
		d.ReportLack(builtInRequirement, d.pos, d.target, grammar.DecorationPatch).Say("%v is not decorated Patch", d.name()).
			VUID(rule.StandaloneVUID("TessLevelInner-10880"))
	}
}

// isDecorated accepts, as spirv-val does, a decoration on any member of the same structure.
func (d *declared) isDecorated(kind grammar.Decoration) bool {
	return d.IsMemberDecorated(d.target, d.member, kind) || d.HasAnywhere(d.Type(d.target), kind)
}

func (d *declared) reportMember() {
	d.report(builtInDeclaration, 0).Say("%v cannot be a member", d.name()).Note("give it a variable of its own")
}

func (d *declared) reportType(wanted string, vuid uint16) {
	d.report(builtInType, vuid).Say("%v has type %v", d.name(), d.data).Note("it must be %s", wanted)
}

// checkUnlisted judges the built-ins that have no type, and so no row in the table.
func (d *declared) checkUnlisted() {
	var vuid uint16
	switch d.id {
	case grammar.BuiltInVertexId:
		d.report(builtInStage, 0).Say("%v does not exist in Vulkan", d.name()).Note("use VertexIndex")
		return
	case grammar.BuiltInSamplerHeapEXT:
		vuid = 11239
	case grammar.BuiltInResourceHeapEXT:
		vuid = 11241
	default:
		return
	}
	if d.member != spirv.Whole {
		d.reportMember()
	} else if class := d.Def(d.target).StorageClass(); class != grammar.StorageClassUniformConstant {
		d.report(builtInDeclaration, vuid).Say("%v is in %v storage", d.name(), class).
			Note("it must be in UniformConstant")
	}
}

// checkStorage judges what holds for every stage. A structure's storage class is
// that of each pointer type that leads to it.
func checkStorage(c *rule.Context, byTarget map[spirv.ID][]declared) {
	type placed struct {
		target spirv.ID
		class  grammar.StorageClass
	}
	seen := map[placed]bool{}
	for in := range c.Declarations(c.Preamble()) {
		var p placed
		switch {
		case in.Op().IsVariable():
			p = placed{in.Result(), in.StorageClass()}
		case in.Op() == grammar.OpTypePointer:
			p = placed{c.Layout().Innermost(in.Pointee()).ID, in.StorageClass()}
		}
		if len(byTarget[p.target]) == 0 || seen[p] {
			continue
		}
		seen[p] = true
		for _, d := range byTarget[p.target] {
			if d.stagesWith(p.class) == 0 {
				d.report(builtInDeclaration, d.vuids.storage).Say("%v is in %v storage", d.name(), p.class).
					Note("it must be in %s", d.classes())
				break
			}
		}
	}
}

func (b *builtIn) stagesWith(class grammar.StorageClass) stage.Models {
	switch class {
	case grammar.StorageClassInput:
		return b.in
	case grammar.StorageClassOutput:
		return b.out
	}
	return 0
}

func (b *builtIn) classes() string {
	switch {
	case b.out == 0:
		return "Input"
	case b.in == 0:
		return "Output"
	}
	return "Input or Output"
}
