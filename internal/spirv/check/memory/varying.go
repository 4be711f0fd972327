package memory

import (
	"cmp"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

func init() { Family.OnModule(checkVariablePointers) }

func checkVariablePointers(c *rule.Context) {
	if !hasLogicalPointers(c) || !c.MayVary(grammar.StorageClassStorageBuffer) {
		return
	}
	facts := trace(c)
	for in := range c.Instructions(c.All()) {
		switch in.Op() {
		case grammar.OpArrayLength, grammar.OpUntypedArrayLengthKHR:
			if id := measured(in); facts.of(id).varies {
				c.Report(logicalPointer, in.Pos, in.Result(), id).
					Say("%v measures through the variable pointer %v", rule.Mention(in), c.ValueName(id)).
					Note("measure each buffer, and choose between the lengths")
			}
		case grammar.OpLoad, grammar.OpStore:
			id, typ := in.Pointer(), moved(c, in)
			if c.Contents(typ)&analysis.HoldsMatrix != 0 && c.TypeOf(id).Pointee() == 0 && facts.of(id).varies {
				c.Report(logicalPointer, in.Pos, id).
					Say("%v moves %v through the variable pointer %v",
						rule.Mention(in), c.TypeName(typ), c.ValueName(id)).
					Note("a variable pointer cannot point to anything that holds a matrix")
			}
		}
		if in.Op() != grammar.OpFunction && c.Type(in.Type()).IsPointer() && facts.of(in.Result()).varies {
			checkVariablePointer(c, in, facts.of(in.Result()))
		}
	}
}

func checkVariablePointer(c *rule.Context, in spirv.Instruction, p provenance) {
	report := func(format string, args ...any) *rule.Fault {
		fault := c.Report(logicalPointer, in.Pos, in.Result()).
			Say("the variable pointer %v %v", c.ValueName(in.Result()), rule.Phrase(format, args...))
		return fault.OncePer(uint32(cmp.Or(p.buffer, in.Result()))) // the pointers derived from it share the fault
	}
	pointee := c.Type(c.Type(in.Type()).Pointee())
	untyped, chooses := pointee.ID == 0, in.Op() == grammar.OpSelect || in.Op() == grammar.OpPhi
	floats := pointee.IsFloat() || pointee.Op() == grammar.OpTypeVector && pointee.Element().IsFloat()
	switch {
	case chooses && p.other != 0 && !c.Has(grammar.CapabilityVariablePointers):
		report("may point into %v or %v", c.ValueName(p.buffer), c.ValueName(p.other)).About(p.buffer, p.other).
			Note("choosing between buffers needs the capability VariablePointers")
	case untyped && p.blockArray || isBlockArray(c, pointee):
		report("points to an array of blocks").Note("index the array first")
	case c.Contents(pointee.ID)&analysis.HoldsMatrix != 0:
		report("points to %v", c.TypeName(pointee.ID)).Note("it cannot point to anything that holds a matrix")
	case p.inMatrix && (untyped || floats):
		report("may point into a matrix").Note("load the column or the component, and choose between the values")
	}
}

func isBlockArray(c *rule.Context, t spirv.Type) bool { return isArray(t) && c.IsBlock(t.Element().ID) }
