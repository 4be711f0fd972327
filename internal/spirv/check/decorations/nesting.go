package decorations

import (
	"github.com/binspect/binspect/internal/finding"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/check/rule"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

func init() { Family.OnModule(findNestedBlocks) }

var blockNested = rule.Declare(rule.Layout, finding.Rule{
	Name: "block-struct-nested", Severity: finding.Error,
	Summary: "A block lies inside other memory: in another block, or in an array with a stride.",
	Explanation: `A Block is the whole of one buffer, and an array of them is an array of descriptors, which has no
ArrayStride. To reuse the members, declare a second structure without the decoration.`,
})

func findNestedBlocks(c *rule.Context) {
	blocks := map[spirv.ID]bool{}
	for _, kind := range [...]grammar.Decoration{grammar.DecorationBlock, grammar.DecorationBufferBlock} {
		for id := range c.Decorated(kind) {
			blocks[id] = c.Def(id).Op() == grammar.OpTypeStruct
		}
	}
	if len(blocks) == 0 {
		return
	}
	blockIn := c.Layout().Find(layout.Search{Is: func(t spirv.Type) bool { return blocks[t.ID] }})
	for id := range blocks { // in any order, since faults are sorted by place
		for i, member := range c.Def(id).MemberTypes() {
			if inner := blockIn(member); inner != 0 {
				c.Report(blockNested, c.DefPos(id), id, inner).
					Say("%v holds the block %v, but is in a block itself",
						c.PartName(id, spirv.Member(i)), c.TypeName(inner)).
					OncePer(uint32(inner))
				break
			}
		}
	}
	if !c.IsShader() {
		return
	}
	for _, kind := range [...]grammar.Decoration{grammar.DecorationArrayStride, grammar.DecorationArrayStrideIdEXT} {
		for id, d := range c.Decorated(kind) {
			if t := c.Type(id); isArray(t) && blocks[t.Element().ID] {
				c.Report(blockNested, d.Pos, id).Say("%v is an array of blocks, but is decorated %v", t, kind).
					Note("each element is a descriptor of its own, so remove the stride")
			}
		}
	}
}
