package diff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff/lcs"
	"github.com/google/go-cmp/cmp"

	"github.com/binspect/binspect/internal/render/doc"
)

// program is functions in a toy language. The first line of each is its name, or
// "-" for none. In the others, @N is function N and %N is line N.
type program [][]string

func parse(text string) program {
	var p program
	for function := range strings.SplitSeq(text, " | ") {
		p = append(p, strings.Split(function, "; "))
	}
	return p
}

func (p program) Totals() Figures                      { return Figures{} }
func (p program) Describe(item int) Side               { return Side{Name: p[item][0] + strconv.Itoa(item)} }
func (p program) Spell(t *doc.Text, item, line, _ int) { t.Plain(p[item][1+line]) }
func (p program) Tree(int) []Branch                    { return nil }

func (p program) outline() *Outline {
	o := New(p, 0, 0, 0)
	for _, function := range p {
		o.AddItem(Item{What: "function", Name: strings.Trim(function[0], "-"), Tier: Code})
		for _, line := range function[1:] {
			var shape Hash
			var refs []Ref
			for word := range strings.FieldsSeq(line) {
				n, _ := strconv.Atoi(word[1:])
				switch word[0] {
				case '@':
					refs = append(refs, ToItem(n))
				case '%':
					refs = append(refs, ToLine(n))
				default:
					shape = shape.Text(word)
				}
			}
			o.AddLine(0, shape, refs...)
		}
	}
	return o
}

func TestCompare(t *testing.T) {
	for _, c := range []struct{ name, older, newer, want string }{
		{"order", "f; call @1 | g; a", "g; a | f; call @0", ""},
		{"names lost", "f; call @1 | g; a", "-; a | -; call @0", ""},
		{"renamed", "f; a | g; b", "g; b | h; a", ""},
		{"recursion", "-; a @1 | -; a @2 | -; b @0", "-; b @1 | -; a @2 | -; a @0", ""},
		{"twins told apart by their caller", "f; a @1; b @2 | -; x | -; x", "f; a @2; b @1 | -; x | -; x", ""},
		{"twins told apart by their callees", "-; a @2 | -; a @3 | f; x | g; x", "-; a @3 | -; a @2 | f; x | g; x", ""},
		{
			"no cascade", "f; call @1 | -; call @2 | -; a", "f; call @1 | -; call @2 | -; b",
			"changed -2: removed a, added b",
		},
		{
			"other callee", "f; call @1 | g; x | h; x", "f; call @2 | g; x | h; x",
			"changed f0: removed call @1, added call @2",
		},
		{
			"similar", "-; a; b; c | -; x; y", "-; p; q | -; a; b; d",
			"changed -1: removed c, added d | removed -1: | added -0:",
		},
		{"other name and code", "f; a; b; c", "g; a; b; d", "removed f0: | added g0:"},
		{"largest first", "f; a | g; a", "f; a; b | g; a; b; c", "changed g1: added b, added c | changed f0: added b"},
		{"new opcode, same users", "f; a; use %0", "f; b; use %0", "changed f0: removed a, added b"},
		{"one operand", "f; a; a; use %0", "f; a; a; use %1", "changed f0: removed use %0, added use %1"},
		{
			"inserted among equals", "f; var; var; x %0; y %1", "f; var; var; var; z %0; x %1; y %2",
			"changed f0: added var, added z %0",
		},
	} {
		var got []string
		for _, change := range Compare(Input{Old: parse(c.older).outline(), New: parse(c.newer).outline()}).Changes {
			var lines []string
			for _, line := range change.Lines {
				lines = append(lines, " "+string(line.Kind)+" "+line.Text)
			}
			got = append(got, string(change.Kind)+" "+change.Name+":"+strings.Join(lines, ","))
		}
		if d := cmp.Diff(c.want, strings.Join(got, " | ")); d != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, d)
		}
	}
}

// The library alone gives up on all but the first and last of so many edits.
func TestManyEditsStaySmall(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var older, newer []rune
	made := 0
	for range 20_000 {
		key := random.Int32N(50)
		switch random.IntN(40) {
		case 0:
			older, made = append(older, key), made+1
		case 1:
			newer, made = append(newer, key), made+1
		default:
			older, newer = append(older, key), append(newer, key)
		}
	}
	patched, found := slices.Clone(older), 0
	for _, e := range slices.Backward(editsIn(older, newer, lcs.Diff{End: len(older), ReplEnd: len(newer)})) {
		patched, found = slices.Replace(patched, e.Start, e.End, newer[e.ReplStart:e.ReplEnd]...), found+editSize(e)
	}
	if !slices.Equal(patched, newer) || found > made*11/10 {
		t.Errorf(
			"%d edits were made and %d found; they lead to the new list: %v", made, found, slices.Equal(patched, newer))
	}
}

// Whatever is shown, the lines that are not must be the same in both.
func TestLinesLeadFromOldToNew(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	function := func() program {
		lines := []string{"f"}
		for range 1 + random.IntN(300) {
			lines = append(lines, "op"+strconv.Itoa(random.IntN(1+random.IntN(200))))
		}
		return program{lines}
	}
	for range 200 {
		older, newer := function(), function()
		c := newComparison(Input{Old: older.outline(), New: newer.outline()})
		patched := slices.Clone(older[0][1:])
		for _, e := range slices.Backward(pairLines(c.older, c.newer, pair{}).edits()) {
			patched = slices.Replace(patched, e.Start, e.End, newer[0][1:][e.ReplStart:e.ReplEnd]...)
		}
		if !slices.Equal(patched, newer[0][1:]) {
			t.Fatalf("the edits of %q lead to %q, not %q", older, patched, newer)
		}
	}
}
