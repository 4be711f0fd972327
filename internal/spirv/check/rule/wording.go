package rule

import (
	"fmt"

	"github.com/binspect/binspect/internal/prose"
	"github.com/binspect/binspect/internal/spirv"
)

// MaxListed is how many ids a list in a finding has, and how many links a chain
// of constructs or calls. It keeps the output in proportion to the findings.
const MaxListed = 6

// Words is a piece of a message that is put together only if it is shown.
type Words func() string

func (w Words) String() string { return w() }

// Phrase returns the Words for a format and its arguments, which must not change.
func Phrase(format string, args ...any) Words {
	return func() string { return fmt.Sprintf(format, args...) }
}

// Mention spells an instruction as in "OpLoad %7" or "OpStore".
func Mention(in spirv.Instruction) Words {
	return func() string {
		if id := in.Result(); id != 0 {
			return in.Op().String() + " " + id.String()
		}
		return in.Op().String()
	}
}

// FunctionName spells a function as in "main %4".
func (c *Context) FunctionName(id spirv.ID) Words {
	m := c.Module
	return func() string { return m.MentionFunction(id) }
}

// TypeName spells a type as in "vec3".
func (c *Context) TypeName(id spirv.ID) Words { return c.Type(id).String }

// ValueName spells a variable or any other id as in "color %7" or, if it has no
// name, "%7".
func (c *Context) ValueName(id spirv.ID) Words {
	m := c.Module
	return func() string {
		if name := m.Name(id); name != "" {
			return prose.Clip(name, spirv.MaxSpokenName) + " " + id.String()
		}
		return id.String()
	}
}

// Nature completes a sentence about an id, as in "has type float" or, for
// what is not a value, "is an OpLabel".
func (c *Context) Nature(id spirv.ID) Words {
	def := c.Def(id)
	typeName := c.TypeName(def.Type())
	return func() string {
		if def.Type() == 0 {
			return "is an " + def.Op().String()
		}
		return "has type " + typeName()
	}
}

// IDs prints as in "%1, %2 and %3".
type IDs []spirv.ID

// Shown returns the ids that are printed.
func (l IDs) Shown() IDs { return l[:min(len(l), MaxListed)] }

func (l IDs) String() string {
	words := make([]string, 0, MaxListed+1)
	for _, id := range l.Shown() {
		words = append(words, id.String())
	}
	if len(l) > MaxListed {
		words = append(words, "others")
	}
	return prose.Series(words, "and")
}

// EntryName spells an entry point as in `the Fragment entry point "main"`.
func EntryName(entry *spirv.EntryPoint) Words {
	return func() string {
		return "the " + entry.Model.String() + ` entry point "` + prose.Clip(entry.Name, spirv.MaxSpokenName) + `"`
	}
}
