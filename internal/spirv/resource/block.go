package resource

import (
	"slices"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/spirv/grammar"
	"github.com/binspect/binspect/internal/spirv/layout"
)

// Block is the structure of a buffer or of push constants.
type Block struct {
	Name    Name     `json:"name"`
	Size    uint64   `json:"size" doc:"Where its last byte ends, with no element in a runtime array."`
	Layouts []string `json:"layouts" doc:"Which of std140, std430, relaxed and scalar its offsets and strides meet."`
	Members []Member `json:"members"`
}

// variableBlock returns nil if the variable holds no structure.
func (r *reflector) variableBlock(variable spirv.Instruction, done footprint) *Block {
	t := r.innermost(r.m.HeldType(variable))
	if r.structures[t.ID] == nil {
		return nil
	}
	base, root := layout.Std430, r.effects.roots[variable.Result()]
	if r.descriptorType(variable) == UniformBuffer && variable.StorageClass() != grammar.StorageClassPushConstant {
		base = layout.Std140
	}
	b, w := r.emptyBlock(t.ID, base), memberWalk{r, done, maxNested}
	b.Members = w.members(r.structures[t.ID], root, done[root].whole, 1)
	return &b
}

// pointees returns each structure that is pointed to, and those that they point to.
func (r *reflector) pointees() []Block {
	var blocks []Block
	seen := map[spirv.ID]bool{}
	for ; len(r.pointedTo) > 0 && r.rowsLeft >= 0; r.pointedTo = r.pointedTo[1:] {
		if id := r.layout.Innermost(r.pointedTo[0]).ID; r.structures[id] != nil && !seen[id] {
			b, w := r.emptyBlock(id, layout.Std430), memberWalk{r, nil, maxNested}
			b.Members = w.members(r.structures[id], 0, escapes, 1)
			blocks, seen[id] = append(blocks, b), true
		}
	}
	return blocks
}

// emptyBlock takes the rules that "relaxed" relaxes.
func (r *reflector) emptyBlock(id spirv.ID, base layout.Rules) Block {
	b, relaxed := Block{Name: r.name(id), Size: r.structures[id].size}, base|layout.Relaxed
	b.Layouts = make([]string, 0, 4)
	for _, rules := range [...]layout.Rules{layout.Std140, layout.Std430, relaxed, layout.Scalar} {
		switch {
		case !r.layout.Meets(id, rules):
		case rules == relaxed:
			b.Layouts = append(b.Layouts, "relaxed")
		default:
			b.Layouts = append(b.Layouts, rules.String())
		}
	}
	return b
}

// memberWalk writes out the members of one variable.
type memberWalk struct {
	*reflector
	done       footprint
	nestedLeft int
}

// members takes what is done to the whole of the structure at a place.
func (w *memberWalk) members(s *structure, at place, whole operations, depth int) []Member {
	members := s.members
	if s.taken {
		members = slices.Clone(members)
	}
	s.taken = true
	for i := range members {
		m, own := &members[i], w.effects.members[step{at, uint32(i)}]
		w.charge(m.Name)
		w.rowsLeft -= len(m.TypeName.Value) / bytesPerRow
		m.Operations, m.Members, m.Shortened = (whole | w.done[own].anywhere).list(), nil, false
		switch {
		case m.pointee != 0:
			w.pointedTo = append(w.pointedTo, m.pointee)
		case m.inner == nil:
		case depth == maxDepth || len(m.inner.members) > w.nestedLeft:
			m.Shortened = true
		default:
			w.nestedLeft -= len(m.inner.members)
			m.Members = w.members(m.inner, own, whole|w.done[own].whole, depth+1)
		}
	}
	return members
}
