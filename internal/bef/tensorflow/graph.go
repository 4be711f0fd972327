package tensorflow

import (
	"strconv"

	"github.com/binspect/binspect/internal/bef"
)

// A Graph is the nodes of one function.
type Graph struct {
	Nodes []Node // in the order of their kernels

	model  *Model
	fn     *bef.Function
	values []value // by register
	places []int32 // by kernel: one more than its position in Nodes, or 0
}

// A Node is a kernel that stands for a node of TensorFlow's graph. The Graph has
// its inputs, and the Model its attributes, its device and a constant's value.
type Node struct {
	Site
	Label
	Role Role // Executes, Constant, Calls or Unknown
}

// A value is a Source in the few bytes that are kept for each register. For a
// resource, the index is a position in the kernel's list.
type value struct {
	origin Origin
	kernel bef.KernelIndex
	index  uint32
}

// An Origin is the kind of place that a value comes from.
type Origin uint8

// The origins.
const (
	Nowhere      Origin = iota // no earlier kernel defines the register
	FromNode                   // the Index is the node's output
	FromArgument               // the Index is the position, counting the chain
	FromResource               // that no kernel of the file sets; the Index is the resource's
	FromKernel                 // that is no node; the Index is its result
	FromChain                  // the value is no tensor, and only orders kernels
)

// A Source is where a value comes from. It looks through conversions, and through
// resources into the function that sets them.
type Source struct {
	Origin Origin
	Site   Site
	Name   string // of the node, if it has one
	Index  int64
}

// Graph returns the nodes of a function.
func (m *Model) Graph(fn *bef.Function) *Graph {
	g := &Graph{model: m, fn: fn}
	if !m.Present {
		return g
	}
	g.Nodes = make([]Node, 0, len(fn.Kernels))
	g.values, g.places = make([]value, len(fn.Registers)), make([]int32, len(fn.Kernels))
	for i, t := range fn.Arguments[:min(len(fn.Arguments), len(fn.Registers))] {
		g.values[i] = value{origin: FromArgument, index: uint32(i)}
		if m.File.TypeName(t) == ChainType {
			g.values[i].origin = FromChain
		}
	}
	for k := 1; k < len(fn.Kernels); k++ {
		s := Site{fn, bef.KernelIndex(k)}
		if node, ok := m.node(s); ok {
			g.Nodes = append(g.Nodes, node)
			g.places[k] = int32(len(g.Nodes))
		}
		g.define(s)
	}
	return g
}

// Node returns the node that a kernel stands for, or nil.
func (g *Graph) Node(k bef.KernelIndex) *Node {
	if int(k) >= len(g.places) || g.places[k] == 0 {
		return nil
	}
	return &g.Nodes[g.places[k]-1]
}

// Inputs returns the tensors that a node reads.
func (g *Graph) Inputs(n *Node) []Source {
	operands := n.Kernel().Arguments().AppendTo(nil)
	return g.tensors(operands[min(g.model.kind(n.Site).operands, len(operands)):])
}

// Outputs returns the tensors that the function returns.
func (g *Graph) Outputs() []Source { return g.tensors(g.fn.ResultRegisters) }

// Source returns where the value of a register comes from.
func (g *Graph) Source(r bef.RegisterIndex) Source {
	source := g.ownSource(r)
	if source.Origin == FromResource {
		m := g.model
		if set, ok := m.resources.Get(m.findResources)[Entry{m.tableOf(source.Site), source.Index}]; ok {
			return set
		}
	}
	return source
}

// ownSource is Source without looking into other functions.
func (g *Graph) ownSource(r bef.RegisterIndex) Source {
	v := g.value(r)
	source := Source{Origin: v.origin, Site: Site{g.fn, v.kernel}, Index: int64(v.index)}
	switch v.origin {
	case FromNode:
		source.Name = g.Node(v.kernel).Name
	case FromResource:
		source.Index = g.model.Value(source.Site, "indices").Element(int(v.index)).Number().Int()
	}
	return source
}

func (g *Graph) value(r bef.RegisterIndex) value {
	if uint64(r) >= uint64(len(g.values)) {
		return value{}
	}
	return g.values[r]
}

// findResources returns the node behind each resource that is set just once.
func (m *Model) findResources() map[Entry]Source {
	resources := map[Entry]Source{}
	graphs := map[*bef.Function]*Graph{}
	for entry, setters := range m.Tables().Setters {
		fn, operands := setters[0].Function, setters[0].Kernel().Arguments()
		if len(setters) > 1 || operands.Len() == 0 {
			continue
		}
		if graphs[fn] == nil {
			graphs[fn] = m.Graph(fn)
		}
		if source := graphs[fn].ownSource(operands.At(operands.Len() - 1)); source.Origin == FromNode {
			resources[entry] = source
		}
	}
	return resources
}

func (g *Graph) tensors(registers []bef.RegisterIndex) []Source {
	var tensors []Source
	for _, r := range registers {
		if source := g.Source(r); source.Origin != FromChain {
			tensors = append(tensors, source)
		}
	}
	return tensors
}

// node returns the node that a kernel stands for. A call, or a kernel whose op
// cannot be read, has the kernel's name as its op.
func (m *Model) node(s Site) (Node, bool) {
	role := m.Role(s)
	if role != Executes && role != Constant && role != Calls && role != Unknown {
		return Node{}, false
	}
	node := Node{Site: s, Label: m.Label(s), Role: role}
	if node.Op == "" && role != Unknown {
		node.Op = m.KernelName(s)
	}
	return node, node.Op != ""
}

// define says where the results of a kernel come from.
func (g *Graph) define(s Site) {
	m, operands := g.model, s.Kernel().Arguments()
	role, first := m.Role(s), m.FirstOutput(s)
	_, indices, fetches := m.Fetched(s)
	for position, r := range s.Kernel().Results().All {
		output := position - first
		v := value{FromKernel, s.Index, uint32(output)}
		switch {
		case output < 0 || role == Orders || role == Creates || role == SetsResource:
			v.origin = FromChain
		case g.Node(s.Index) != nil:
			v.origin = FromNode
		case role == Converts && operands.Len() > 0:
			v = g.value(operands.At(min(position, operands.Len()-1)))
		case fetches && output < indices.Len():
			v.origin = FromResource
		}
		if s.Function.HasRegister(r) {
			g.values[r] = v
		}
	}
}

// NameIn spells a source as TensorFlow spells an input, such as "split:1", for a
// reader of some function. A node without a name goes by its kernel.
func (s Source) NameIn(fn *bef.Function) string {
	index := strconv.FormatInt(s.Index, 10)
	name := s.Name
	switch {
	case s.Origin == Nowhere:
		return "?"
	case s.Origin == FromArgument:
		return "arg" + index
	case s.Origin == FromResource:
		return "resource" + index
	case name == "" && s.Site.Function == fn:
		name = "k" + strconv.Itoa(int(s.Site.Index))
	case name == "":
		name = clip(s.Site.Function.Name.Text) + ".k" + strconv.Itoa(int(s.Site.Index))
	}
	if s.Index > 0 {
		return name + ":" + index
	}
	return name
}
