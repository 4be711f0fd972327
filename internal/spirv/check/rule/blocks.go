package rule

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// IsBlock reports whether a type is decorated Block or BufferBlock.
func (c *Context) IsBlock(typ spirv.ID) bool {
	_, block := c.Decoration(typ, grammar.DecorationBlock)
	_, buffer := c.Decoration(typ, grammar.DecorationBufferBlock)
	return block || buffer
}

// HasAnywhere reports whether a type, or one of its own members, has a decoration.
func (c *Context) HasAnywhere(t spirv.Type, kind grammar.Decoration) bool {
	for member := spirv.Whole; member < spirv.Member(len(t.MemberTypes())); member++ {
		if _, has := c.MemberDecoration(t.ID, member, kind); has {
			return true
		}
	}
	return false
}
