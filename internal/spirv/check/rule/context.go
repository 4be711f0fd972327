package rule

import (
	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/analysis"
	"github.com/binspect/binspect/internal/spirv/flow"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/target"
	"github.com/binspect/binspect/internal/spirv/trait"
)

// Context is what a check can see: the module, its analyses, and the place that
// the driver has come to. A check changes nothing in it, except by Report.
type Context struct {
	*analysis.Module
	Reporter
	Env     target.Env
	Options target.Options
	In      Place
	// ErrorsOnly says that warnings will not be read, so a check need not look for them.
	ErrorsOnly bool
	// Operands are the ids that the instruction in hand refers to, besides its type.
	Operands []spirv.ID

	room   spirv.IDRoom
	traits *trait.Table
}

// ReadOperands sets Operands, and says how the instruction fits its grammar.
func (c *Context) ReadOperands(in spirv.Instruction) (fit spirv.Fit) {
	c.Operands, fit = c.OperandIDs(in, &c.room)
	return fit
}

// Traits returns the module's, and keeps them at hand for the next instruction.
func (c *Context) Traits() *trait.Table {
	if c.traits == nil {
		c.traits = c.Module.Traits()
	}
	return c.traits
}

// NewContext returns a context for one goroutine.
func NewContext(m *analysis.Module, options target.Options) *Context {
	options.RelaxLogicalPointer = options.RelaxLogicalPointer || options.BeforeHLSLLegalization
	reporter := Reporter{module: m.Module, vulkan: options.Env.IsVulkan()}
	return &Context{Module: m, Reporter: reporter, Env: options.Env, Options: options}
}

// Place is where the instruction in hand stands.
type Place struct {
	Function   *spirv.Function  // or nil
	Graph      *flow.CFG        // of the function, if it is known already: see Context.Graph
	Awaited    func() *flow.CFG // gives the graph, if another goroutine is making it
	Block      spirv.BlockIndex // or NoBlock
	LastBlock  spirv.BlockIndex // the last one that was opened, or NoBlock
	Parameters int              // how many the function has had before this instruction
	// Garbled says that the rest of the function cannot be trusted, and is not checked.
	Garbled bool
	Unread  spirv.Pos // where that rest starts, or else the end of the function
}

// Graph returns the control flow of the function in hand. There must be one.
func (c *Context) Graph() *flow.CFG {
	switch {
	case c.In.Graph != nil:
	case c.In.Awaited != nil:
		c.In.Graph = c.In.Awaited()
	default:
		c.In.Graph = c.CFG(c.In.Function)
	}
	return c.In.Graph
}

// Label returns the id of a block of the function in hand.
func (c *Context) Label(b spirv.BlockIndex) spirv.ID { return c.In.Function.Blocks[b].Label }

// Differ reports whether two types are known to be different. An id that is
// never defined is the fault of id-undefined, and of no other rule.
func (c *Context) Differ(a, b spirv.ID) bool { return a != b && c.DefPos(a) != 0 && c.DefPos(b) != 0 }

// Mistyped reports whether an id is known not to be a value of a type.
func (c *Context) Mistyped(id, typ spirv.ID) bool {
	def := c.Def(id)
	return def.Pos != 0 && (def.Type() == 0 || c.Differ(def.Type(), typ))
}

// Addresses reports whether the module is known to have an addressing model.
func (c *Context) Addresses(model grammar.AddressingModel) bool {
	return c.MemoryPos != 0 && c.Addressing == model
}

// MayVary reports whether pointers into a storage class may be chosen at run time.
func (c *Context) MayVary(class grammar.StorageClass) bool {
	return class == grammar.StorageClassStorageBuffer && c.Has(grammar.CapabilityVariablePointersStorageBuffer) ||
		class == grammar.StorageClassWorkgroup && c.Has(grammar.CapabilityVariablePointers)
}

// NeedsVariablePointers reports whether a type is a pointer, in a module where
// none may be chosen at run time.
func (c *Context) NeedsVariablePointers(typ spirv.Type) bool {
	return typ.IsPointer() && c.Addresses(grammar.AddressingModelLogical) &&
		!c.MayVary(grammar.StorageClassStorageBuffer)
}
