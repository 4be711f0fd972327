package check

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// described is an id, spelled with what it stands for.
type described struct {
	id   spirv.ID
	text string
}

func (d described) String() string { return d.text }

// function spells a function as in "main %4".
func (c *Checker) function(id spirv.ID) described {
	if f := c.m.Function(id); f != nil && f.Name != "" {
		return described{id, clip(f.Name) + " " + id.String()}
	}
	return described{id, "function " + id.String()}
}

// instruction spells an instruction as in "OpLoad %7" or "OpStore".
func instruction(in spirv.Instruction) described {
	if id := in.Result(); id != 0 {
		return described{id, in.Op().String() + " " + id.String()}
	}
	return described{0, in.Op().String()}
}

// typ spells a type as in "%6 (f32)".
func (c *Checker) typ(id spirv.ID) string {
	def := c.m.Def(id)
	name := c.scalar(id)
	switch {
	case def.Pos == 0:
		return id.String()
	case def.Op() == grammar.OpTypeVector:
		name = fmt.Sprintf("%d x %s", def.Word(3), c.scalar(def.ID(2)))
	case isPointer(def):
		name = storageOf(def).String() + " pointer"
	}
	return id.String() + " (" + name + ")"
}

func (c *Checker) scalar(id spirv.ID) string {
	number := c.m.Number(id)
	width := strconv.FormatUint(uint64(number.Width), 10)
	switch op := c.m.Def(id).Op(); {
	case op == grammar.OpTypeVoid:
		return "void"
	case op == grammar.OpTypeBool:
		return "bool"
	case number.Width == 0:
		return op.String()
	case number.Float:
		return "f" + width
	case number.Signed:
		return "i" + width
	}
	return "u" + width
}

// nature completes a sentence about an id, as in "has type %6 (f32)" or, for
// what is not a value, "is an OpLabel".
func (c *Checker) nature(id spirv.ID) string {
	def := c.m.Def(id)
	if def.Type() == 0 {
		return "is an " + def.Op().String()
	}
	return "has type " + c.typ(def.Type())
}

// idList prints as in "%1, %2 and %3".
type idList []spirv.ID

func (l idList) shown() idList { return l[:min(len(l), maxListed)] }

func (l idList) String() string {
	words := make([]string, 0, maxListed+1)
	for _, id := range l.shown() {
		words = append(words, id.String())
	}
	if len(l) > maxListed {
		words = append(words, "others")
	}
	return series(words, "and")
}

// series joins words as in "a, b or c".
func series(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func clip(name string) string {
	if len(name) <= maxNameBytes {
		return name
	}
	end := maxNameBytes
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end] + "…"
}
