package spirv

import "iter"

// RepeatedDecorations yields each pair of instructions that give an id, or a
// member, the same kind of decoration. Groups are not looked into.
func (m *Module) RepeatedDecorations() iter.Seq2[Instruction, Instruction] {
	return func(yield func(earlier, later Instruction) bool) {
		all := m.decorations.Get(m.attach)
		for i := 1; i < len(all); i++ {
			repeats := all[i].kind != viaGroup && all[i].compareKey(all[i-1]) == 0
			if repeats && !yield(m.At(Pos(all[i-1].source)), m.At(Pos(all[i].source))) {
				return
			}
		}
	}
}
