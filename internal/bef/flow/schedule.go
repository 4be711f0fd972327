package flow

import (
	"slices"

	"github.com/binspect/binspect/internal/bef"
)

// Never is the stage of a kernel that cannot run: it waits, directly or through
// others, for a register that nothing defines or for its own result.
const Never = -1

// A Schedule is the order in which a function's kernels would run if each took
// one step and there were threads for all.
type Schedule struct {
	// Stage is the step of each kernel: 0 for the pseudo kernel, and otherwise
	// one more than the latest of the kernels that it reads from, or Never.
	Stage []int32

	// CriticalPath is a longest chain of kernels, each reading from the one
	// before. It has one kernel for each stage from 1 on.
	CriticalPath []bef.KernelIndex
}

// ScheduleOf sorts the kernels topologically, by Kahn's algorithm, so it also
// works when a kernel reads from a later one.
func ScheduleOf(fn *bef.Function, uses *Uses) Schedule {
	if len(fn.Kernels) == 0 {
		return Schedule{}
	}
	stage := make([]int32, len(fn.Kernels))
	waiting := make([]int, len(fn.Kernels))
	ready := make([]bef.KernelIndex, 1, len(fn.Kernels))
	for k := 1; k < len(fn.Kernels); k++ {
		stage[k] = Never
		waiting[k] = fn.Kernels[k].Arguments().Len()
		if waiting[k] == 0 {
			stage[k], ready = 1, append(ready, bef.KernelIndex(k))
		}
	}
	// The queue is in order of stage, so a kernel's last operand to arrive is
	// also its latest.
	cause := make([]bef.KernelIndex, len(fn.Kernels))
	for next := 0; next < len(ready); next++ {
		k := ready[next]
		for _, r := range uses.Defined(k) {
			for _, reader := range uses.Readers(r) {
				waiting[reader]--
				if waiting[reader] == 0 {
					stage[reader], cause[reader], ready = stage[k]+1, k, append(ready, reader)
				}
			}
		}
	}
	var path []bef.KernelIndex
	for k := ready[len(ready)-1]; k != 0; k = cause[k] {
		path = append(path, k)
	}
	slices.Reverse(path)
	return Schedule{stage, path}
}

// IsCritical reports whether a kernel is on the critical path.
func (s Schedule) IsCritical(k bef.KernelIndex) bool {
	return s.Stage[k] > 0 && s.CriticalPath[s.Stage[k]-1] == k
}

// Stages returns the kernels of each stage from 1 on, and those that never run.
func (s Schedule) Stages() (stages [][]bef.KernelIndex, stuck []bef.KernelIndex) {
	stages = make([][]bef.KernelIndex, len(s.CriticalPath))
	for k, stage := range s.Stage {
		switch {
		case stage == Never:
			stuck = append(stuck, bef.KernelIndex(k))
		case stage > 0:
			stages[stage-1] = append(stages[stage-1], bef.KernelIndex(k))
		}
	}
	return stages, stuck
}

// Width returns the most kernels in one stage.
func (s Schedule) Width() int {
	sizes := make([]int, len(s.CriticalPath)+1)
	for _, stage := range s.Stage {
		if stage > 0 {
			sizes[stage]++
		}
	}
	return slices.Max(sizes)
}
