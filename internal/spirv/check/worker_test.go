package check

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/rule"
)

// A walker without a bit of its own would never be shown an instruction.
func TestPlanRefusesTooManyWalkers(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the plan was made")
		}
	}()
	planFor([]*rule.Family{{Walkers: make([]func(*rule.Context) rule.Walker, maxWalkers+1)}})
}
