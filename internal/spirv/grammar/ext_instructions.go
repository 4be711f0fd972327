package grammar

import "iter"

// ExtInstructions yields the instructions of every extended set.
func ExtInstructions() iter.Seq2[ExtSet, *Instruction] {
	return func(yield func(ExtSet, *Instruction) bool) {
		for set := range ExtSet(len(extSets)) {
			for number := range uint32(len(extSets[set].instructions)) {
				if in := set.Instruction(number); in != nil && !yield(set, in) {
					return
				}
			}
		}
	}
}
