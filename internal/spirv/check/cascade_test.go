package check_test

import (
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

func TestACauseRemains(t *testing.T) {
	checktest.Run(t, []checktest.Case{{
		Name: "a mode of an undefined id that is decorated first", Rules: "id-undefined", Says: "never defined",
		Text: checktest.Compute{Debug: "OpDecorate %lost Block", Types: "OpExecutionMode %lost OriginUpperLeft"}.Text(),
	}})
}
