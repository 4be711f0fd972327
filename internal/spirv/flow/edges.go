package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
)

// EdgeKind says which operand of a terminator makes an edge.
type EdgeKind uint8

// The kinds of edge.
const (
	Branch EdgeKind = iota
	True
	False
	Case
	Default
)

func (k EdgeKind) String() string {
	return [...]string{"branch", "true", "false", "case", "default"}[k]
}

// Role says what an edge means in the structure around it.
type Role uint8

// The roles.
const (
	NoRole Role = iota
	Break
	Continue
	Back
	Fallthrough
)

func (r Role) String() string { return [...]string{"", "break", "continue", "back", "fallthrough"}[r] }

// Edge is the way from a block to one of its targets.
type Edge struct {
	Label spirv.ID
	To    Block    // spirv.NoBlock if the label is not a block of the function
	Kind  EdgeKind // of the first operand that names the target
	Role  Role
	// Values are the literals of the cases that lead there, low word first.
	Values [][]uint32
}

// AppendEdges appends one edge for each distinct target of a block.
func (c *CFG) AppendEdges(dst []Edge, b Block) []Edge {
	terminator := c.Module.At(c.Function.Blocks[b].Terminator)
	targets := c.Module.AppendTargets(make([]spirv.Target, 0, 2), terminator)
	if terminator.Op() == grammar.OpSwitch {
		return c.appendCases(dst, b, targets)
	}
	for i, target := range targets {
		switch {
		case terminator.Op() == grammar.OpBranch:
			dst = append(dst, c.edge(b, target.Label, Branch))
		case i == 0:
			dst = append(dst, c.edge(b, target.Label, True))
		case target.Label != targets[0].Label:
			dst = append(dst, c.edge(b, target.Label, False))
		}
	}
	return dst
}

func (c *CFG) appendCases(dst []Edge, b Block, targets []spirv.Target) []Edge {
	places := make(map[spirv.ID]int, len(targets))
	dst = slices.Grow(dst, len(targets))
	for i, target := range targets {
		if i == 0 {
			places[target.Label], dst = len(dst), append(dst, c.edge(b, target.Label, Default))
			continue
		}
		place, known := places[target.Label]
		if !known {
			place, dst = len(dst), append(dst, c.edge(b, target.Label, Case))
			places[target.Label] = place
		}
		dst[place].Values = append(dst[place].Values, target.Literal)
	}
	return dst
}

func (c *CFG) edge(from Block, label spirv.ID, kind EdgeKind) Edge {
	to := c.Module.Block(c.Function, label)
	return Edge{Label: label, To: to, Kind: kind, Role: c.Role(from, to)}
}

// Role returns the role of a plain edge.
func (c *CFG) Role(from, to Block) Role {
	if to == none {
		return NoRole
	}
	if c.IsBackEdge(from, to) {
		return Back
	}
	n := c.Nesting(from)
	if c.Header(from).Kind == Loop && c.shader && !c.Dead(from) {
		n.enter(from, Loop)
	}
	switch loop := c.Header(n.Loop); {
	case to == loop.Continue:
		return Continue
	case to == loop.Merge, to == c.Header(n.Switch).Merge:
		return Break
	case n.Switch != none && c.Nesting(to).IsCase && c.Nesting(to).Construct == n.Switch:
		return Fallthrough
	}
	return NoRole
}

// IsBackEdge reports whether a plain edge closes a cycle: in the validator's
// walk or, in unstructured code, in a search of the plain graph.
func (c *CFG) IsBackEdge(from, to Block) bool {
	if c.shader {
		return c.Walk().IsBack(from, to)
	}
	return c.Cycles().search.IsBack(from, to)
}
