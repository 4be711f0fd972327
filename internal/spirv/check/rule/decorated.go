package rule

import (
	"fmt"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// IsMemberDecorated reports whether a member of a structure has a decoration.
func (c *Context) IsMemberDecorated(id spirv.ID, member spirv.Member, kind grammar.Decoration) bool {
	_, has := c.MemberDecoration(id, member, kind)
	return has
}

// HeldBy returns the type of the data that a variable, or any other typed
// pointer, leads to. It is undefined if there is none.
func (c *Context) HeldBy(pointer spirv.Instruction) spirv.Type {
	if pointer.Op() == grammar.OpUntypedVariableKHR {
		return c.Type(pointer.DataType())
	}
	return c.Type(c.Type(pointer.Type()).Pointee())
}

// PartName spells a member as in "member 1 (color) of struct Light", and the
// member Whole as the type or the value that the id is.
func (c *Context) PartName(id spirv.ID, member spirv.Member) Words {
	if member == spirv.Whole {
		if c.Def(id).Op().Class() == grammar.ClassTypeDeclaration {
			return c.TypeName(id)
		}
		return c.ValueName(id)
	}
	return Phrase("%v of %v", c.MemberLabel(id, member), c.TypeName(id))
}

// MemberLabel spells a member as in "member 1 (color)".
func (c *Context) MemberLabel(id spirv.ID, member spirv.Member) Words {
	m := c.Module
	return func() string {
		if name := m.MemberName(id, member); name != "" {
			return fmt.Sprintf("member %d (%s)", member, prose.Clip(name, spirv.MaxSpokenName))
		}
		return fmt.Sprintf("member %d", member)
	}
}

// StandaloneVUID returns the name of one of Vulkan's rules for a module by
// itself, given its end, as in "Flat-04670". It returns "" for "".
func StandaloneVUID(end string) string {
	if end == "" {
		return ""
	}
	return "VUID-StandaloneSpirv-" + end
}
