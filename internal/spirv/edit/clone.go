package edit

import (
	"fmt"
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// CloneFunction adds a copy of a function under a new name, with its own names,
// decorations and debug scopes. Nothing calls the copy, and it is no entry
// point; if the original has linkage, the copy has it under the new name.
func (m *Module) CloneFunction(id spirv.ID, name string) (Change, error) {
	f, source, err := m.function(id)
	if err != nil {
		return Change{}, err
	}
	if err := checkName(name); err != nil {
		return Change{}, err
	}
	if len(source.Parameters) > maxParameters {
		return Change{}, fmt.Errorf("%s has %d parameters; the limit is %d",
			describe(source), len(source.Parameters), maxParameters)
	}
	if taken := m.linkedAs(name); source.Linked && len(taken) > 0 {
		return Change{}, fmt.Errorf("%v already has the linkage name %q", taken[0], name)
	}

	c := cloner{Module: m, original: id, name: name, renaming: make(Renaming, source.Size()/bytesPerID)}
	c.renaming[id] = m.NewID()
	c.copyScopes(f)
	clone := f.Clone(c.renaming)
	// Next to the original, a declaration still precedes all definitions.
	m.Functions = slices.Insert(m.Functions, int(source.Index)+1, clone)
	c.copyAnnotations()
	m.declare(Instruction(grammar.OpName, clone.ID).withText(name))
	if source.Linked {
		m.declare(linkage(clone.ID, name, source.Linkage))
	}
	summary := fmt.Sprintf("copied %s to %s %v", describe(source), name, clone.ID)
	return Change{Summary: summary, Added: []spirv.ID{clone.ID}}, m.Commit()
}

// bytesPerID is about how much code it takes to define one id.
const bytesPerID = 24

type cloner struct {
	*Module
	original spirv.ID
	name     string
	renaming Renaming
}

// copyScopes copies the function's DebugFunction, which can describe only one
// definition, and the scopes and variables inside it.
func (c *cloner) copyScopes(f *Function) {
	described := c.newIDSet()
	for in := range f.Instructions(WithoutLines) {
		if c.isDebug(in, grammar.DebugFunctionDefinition) {
			described.add(c.decoded.ExtOperand(in, "Function"))
		}
	}
	var name spirv.ID
	c.Globals.rewrite(func(dst Code, in spirv.Instruction) Code {
		dst = append(dst, in.Words...)
		isFunction := c.isDebug(in, grammar.DebugFunction) &&
			(described.has(in.Result()) || c.decoded.ExtOperand(in, "Function") == c.original)
		if !isFunction && !c.inCopiedScope(in) {
			return dst
		}
		c.renaming[in.Result()] = c.NewID()
		start := len(dst)
		dst = c.appendRenamed(dst, in, c.renaming.Of)
		if isFunction {
			if name == 0 {
				name = c.NewID()
			}
			c.setNames(dst[start:], name)
		}
		return dst
	})
	if name != 0 {
		c.declare(Instruction(grammar.OpString, name).withText(c.name))
	}
}

// setNames changes both names of a DebugFunction in place.
func (c *cloner) setNames(function Code, name spirv.ID) {
	operands, _ := c.decoded.AppendOperands(nil, spirv.Instruction{Words: function})
	for _, o := range operands {
		if o.Name == "Name" || o.Name == "Linkage Name" {
			function[o.Start] = uint32(name)
		}
	}
}

func (c *cloner) inCopiedScope(in spirv.Instruction) bool {
	set, number, _ := c.decoded.ExtInst(in)
	switch number {
	case grammar.DebugLexicalBlock, grammar.DebugLexicalBlockDiscriminator,
		grammar.DebugLocalVariable, grammar.DebugInlinedAt, grammar.DebugInlinedVariable:
		return set.IsDebugInfo() && c.mentions(in, func(id spirv.ID) bool { return c.renaming[id] != 0 })
	}
	return false
}

// copyAnnotations repeats names and decorations for the copied ids, but for the
// function's own name and linkage. Since a group may hold that linkage, the
// function gets the decorations of its groups one by one.
func (c *cloner) copyAnnotations() {
	whole := c.newIDSet()
	whole.add(c.original)
	for in := range c.Globals.All() {
		if slices.Contains(in.Targets(), c.original) {
			whole.add(in.DecorationGroup())
		}
	}
	c.Globals.rewrite(func(dst Code, in spirv.Instruction) Code {
		dst = append(dst, in.Words...)
		switch op, target := in.Op(), in.Target(); op {
		case grammar.OpGroupDecorate:
			return c.appendGroupTargets(dst, in)
		case grammar.OpName, grammar.OpDecorate, grammar.OpDecorateId, grammar.OpDecorateString:
			if !whole.has(target) && c.renaming[target] != 0 {
				return c.appendRenamed(dst, in, c.renaming.Of)
			}
			if whole.has(target) && op != grammar.OpName && in.Decoration() != grammar.DecorationLinkageAttributes {
				decorate := Instruction(op, c.renaming[c.original]).with(uint32(in.Decoration()))
				return append(dst, decorate.with(in.DecorationParameters()...)...)
			}
		}
		return dst
	})
}

func (c *cloner) appendGroupTargets(dst Code, in spirv.Instruction) Code {
	operands := []spirv.ID{in.DecorationGroup()}
	for _, target := range in.Targets() {
		if target != c.original && c.renaming[target] != 0 {
			operands = append(operands, c.renaming[target])
		}
	}
	if len(operands) == 1 {
		return dst
	}
	return append(dst, Instruction(grammar.OpGroupDecorate, operands...)...)
}
