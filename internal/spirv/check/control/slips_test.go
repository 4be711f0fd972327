package control_test

import (
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv/check/checktest"
)

func TestOneSlipIsOneFinding(t *testing.T) {
	code := func(text string) string { return checktest.Compute{Code: text}.Text() }
	const (
		copyObject = "!0x40053 %uint " // which lets a result id come twice
		twice      = "%a = OpCopyObject %uint %1 " + copyObject + "%a %1"
	)
	checktest.Run(t, []checktest.Case{
		{Name: "lost label", Text: code("OpBranch %next"), Rules: "outside-block"},
		{Name: "lost first label", Text: strings.Replace(code(""), "%entry = OpLabel", "", 1), Rules: "outside-block"},
		{Name: "wrong result id", Text: code("%c = OpCopyObject %uint %b " + twice), Rules: "id-redefined"},
		{Name: "more than the slip explains", Text: code("%c = OpIAdd %uint %b %d " + twice),
			Rules: "id-undefined id-undefined id-redefined"},
	})
}
