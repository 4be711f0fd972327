package specialize

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/spirv"
	"github.com/binspect/binspect/internal/testenv"
)

const declarations = `
OpName %n "N"
OpDecorate %n SpecId 1
OpDecorate %minus7 SpecId 2
OpDecorate %on SpecId 3
OpDecorate %h SpecId 4
OpDecorate %b SpecId 5
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%int = OpTypeInt 32 1
%char = OpTypeInt 8 1
%long = OpTypeInt 64 1
%half = OpTypeFloat 16
%float = OpTypeFloat 32
%uvec2 = OpTypeVector %uint 2
%zero = OpConstantNull %uint
%two = OpConstant %uint 2
%forty = OpConstant %uint 40
%n = OpSpecConstant %uint 5
%minus7 = OpSpecConstant %int -7
%on = OpSpecConstantTrue %bool
%h = OpSpecConstant %half 1.5
%b = OpSpecConstant %char -1
%v = OpSpecConstantComposite %uvec2 %n %two
%nulls = OpConstantNull %uvec2
%sum = OpSpecConstantOp %uvec2 IAdd %v %v
%inserted = OpSpecConstantOp %uvec2 CompositeInsert %n %nulls 1
%shuffled = OpSpecConstantOp %uvec2 VectorShuffle %nulls %v 3 2
`

func evaluateText(t *testing.T, text string) *Constants {
	t.Helper()
	m, err := spirv.Decode(testenv.Assemble(t, declarations+text))
	if err != nil {
		t.Fatal(err)
	}
	return Defaults(m)
}

func TestFolding(t *testing.T) {
	const first = 1000
	cases := []struct {
		operation, want string
		specIDs         []uint32
	}{
		{"%uint ISub %two %n", "4294967293", []uint32{1}},
		{"%int SDiv %minus7 %two", "-3", []uint32{2}},
		{"%int SRem %minus7 %n", "-2", []uint32{1, 2}},
		{"%int SMod %minus7 %n", "3", []uint32{1, 2}},
		{"%uint UDiv %n %zero", "?", []uint32{1}},
		{"%int ShiftRightArithmetic %minus7 %two", "-2", []uint32{2}},
		{"%uint ShiftLeftLogical %two %forty", "?", nil},
		{"%long SConvert %b", "-1", []uint32{5}},
		{"%uint UConvert %b", "255", []uint32{5}},
		{"%bool SLessThan %minus7 %two", "true", []uint32{2}},
		{"%bool ULessThan %minus7 %two", "false", []uint32{2}},
		{"%bool LogicalNot %on", "false", []uint32{3}},
		{"%uint Select %on %two %n", "2", []uint32{1, 3}},
		{"%float FConvert %h", "1.5", []uint32{4}},
		{"%uint CompositeExtract %v 1", "2", nil},
		{"%uint CompositeExtract %v 2", "?", []uint32{1}},
		{"%uint CompositeExtract %sum 0", "10", []uint32{1}},
		{"%uint CompositeExtract %inserted 0", "0", nil},
		{"%uint CompositeExtract %inserted 1", "5", []uint32{1}},
		{"%uint CompositeExtract %shuffled 1", "5", []uint32{1}},
		{"%uint IAdd %last %two", "?", nil},
	}
	var text strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&text, "%%%d = OpSpecConstantOp %s\n", first+i, c.operation)
	}
	constants := evaluateText(t, text.String()+"%last = OpSpecConstantOp %uint IAdd %last %two")
	for i, c := range cases {
		if v := constants.Value(spirv.ID(first + i)); v.String() != c.want || !slices.Equal(v.SpecIDs, c.specIDs) {
			t.Errorf("%s is %v from %v, want %s from %v", c.operation, v, v.SpecIDs, c.want, c.specIDs)
		}
		if constants.Value(spirv.ID(first + i)).IsParameter {
			t.Errorf("%s has a SpecId of its own", c.operation)
		}
	}
}

func TestSettings(t *testing.T) {
	defaults := evaluateText(t, "")
	for text, want := range map[string]string{
		"N=010":        "10",
		"1=0xff":       "255",
		"1=4294967296": "from 0 to 4294967295",
		"1=1.5":        "from 0 to 4294967295",
		"5=-128":       "-128",
		"5=128":        "from -128 to 127",
		"3=0":          "false",
		"3=2":          "takes true or false",
		"4=0.25":       "0.25",
		"4=-inf":       "-inf",
		"4=70000":      "fits a 16-bit float",
		"6=1":          "the module has 1 (N), 2, 3, 4 and 5",
	} {
		setting, err := ParseSetting(text)
		if err != nil {
			t.Fatal(err)
		}
		c, err := defaults.With([]Setting{setting})
		if err != nil {
			if !strings.HasSuffix(err.Error(), " "+want) || !strings.Contains(want, " ") {
				t.Errorf("%s: %v; want %s", text, err, want)
			}
		} else if got := c.Value(c.Named(setting.Key)[0].ID).String(); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
