package builtins

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// checkBlocks judges the structures that have built-in members, in any environment.
func checkBlocks(c *rule.Context, blocks map[spirv.ID][]grammar.BuiltIn) {
	if len(blocks) == 0 {
		return
	}
	for in := range c.Declarations(c.Preamble()) {
		if in.Op() != grammar.OpTypeStruct {
			continue
		}
		id := in.Result()
		for i, typ := range in.MemberTypes() {
			member := spirv.Member(i)
			if len(blocks[typ]) > 0 {
				c.Report(builtInDeclaration, in.Pos, id, typ).
					Say("%v is %v, which holds built-ins", c.PartName(id, member), c.TypeName(typ)).
					Note("a structure of built-ins cannot lie in another")
				break
			}
			if len(blocks[id]) > 0 && !c.IsMemberDecorated(id, member, grammar.DecorationBuiltIn) {
				c.ReportLack(builtInDeclaration, in.Pos, id, grammar.DecorationBuiltIn).
					Say("%v is not a built-in, but another member is %v", c.PartName(id, member), blocks[id][0]).
					Note("a structure holds only built-ins, or none")
				break
			}
		}
	}
}
