package render

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/binspect/binspect/internal/render/doc"
	"github.com/binspect/binspect/internal/testenv"
)

type row struct {
	depth int
	name  string
	size  int
	note  string
}

var columns = doc.Columns[row]{
	doc.Words("name", doc.Name, func(r *row) string { return r.name }),
	doc.Int("size", func(r *row) int { return r.size }),
	doc.Words("unused", doc.Plain, func(*row) string { return "" }),
	doc.Words("note", doc.String, func(r *row) string { return r.note }),
}

func treeOf(rows ...row) func(doc.Page) {
	return func(p doc.Page) {
		p.Table(columns.Tree(doc.ListOf(rows), func(i int) int { return rows[i].depth }))
	}
}

func show(t rapid.TB, options Options, view func(doc.Page)) string {
	t.Helper()
	var out bytes.Buffer
	if err := View(TrimStart(&out), options, view); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got); diff != "" {
		t.Errorf("got\n%s(-want +got):\n%s", got, diff)
	}
}

var sample = treeOf(
	row{0, "main", 1200, "first, second, and a third"},
	row{1, "影", 7, "\x1b[2J\n"},
	row{2, "leaf", 80, ""},
	row{1, "last", 0, "x"},
)

func TestPlainTableIsAlignedAndEscaped(t *testing.T) {
	expect(t, show(t, Options{}, sample), `
name        size  note
main        1200  first, second, and a third
├─ 影          7  \x1b[2J\n
│  └─ leaf    80
└─ last        0  x
`)
}

func TestBoxedTableWrapsToTheWidth(t *testing.T) {
	expect(t, show(t, Options{Boxed: true, Width: 40}, sample), `
╭──────────────────────────────────╮
│ name        size  note           │
├──────────────────────────────────┤
│ main        1200  first, second, │
│ │                 and a third    │
│ ├─ 影          7  \x1b[2J\n      │
│ │  └─ leaf    80                 │
│ └─ last        0  x              │
╰──────────────────────────────────╯
`)
}

func TestAsideIsClippedOrLeftOut(t *testing.T) {
	view := func(p doc.Page) {
		p.Table(doc.Columns[row]{
			columns[0], doc.Aside("code", func(t *doc.Text, r *row) { t.Plain(r.note) }),
		}.Table(doc.ListOf([]row{{name: "a name of some length", note: "for (int i = 0; i < 4; ++i) {"}})))
	}
	for width, want := range map[int]string{
		60: "│ a name of some length  for (int i = 0; i < 4; ++i) { │",
		45: "│ a name of some length  for (int i = 0; i… │",
		40: "│ a name of some length │",
	} {
		if got := show(t, Options{Boxed: true, Width: width}, view); !strings.Contains(got, "┤\n"+want+"\n╰") {
			t.Errorf("in %d columns:\n%s", width, got)
		}
	}
}

func TestColumnsWithoutRoomAreNamed(t *testing.T) {
	wide := doc.Columns[row]{columns[0], columns[1], columns[1], columns[3]}
	expect(t, show(t, Options{Boxed: true, Width: 44}, func(p doc.Page) {
		p.Table(wide.Table(doc.ListOf([]row{{0, "function", 1234567890, "Fragment entry point"}})))
	}), `
╭──────────────────────────────────╮
│ name            size        size │
├──────────────────────────────────┤
│ function  1234567890  1234567890 │
╰──────────────────────────────────╯
no room for: note (--format plain has all)
`)
}

func TestIndentedWordIsNotBrokenAtItsIndent(t *testing.T) {
	if line, rest := cut([]byte("  abcdefgh"), span{0, 10}, 6); line != (span{0, 6}) || rest != (span{6, 10}) {
		t.Errorf("the line is %v and the rest %v", line, rest)
	}
}

func TestPageSpacesItsParts(t *testing.T) {
	expect(t, show(t, Options{Boxed: true, Width: 24}, func(p doc.Page) {
		p.Heading().Plain("one").Dot().Count(2, "block")
		p.Fact("size").Size(1536)
		p.Fact("generator").Plain("a name that is too long")
		p.Sections(2, func(p doc.Page, i int) {
			p.Gap()
			p.Heading().Int(doc.Plain, i)
			p.Line().Plain("  an indented line that has to wrap")
			p.Gap()
		})
	}), `
one · 2 blocks
size       1.5 KiB
generator  a name that
           is too long

0
  an indented line that
  has to wrap

1
  an indented line that
  has to wrap
`)
}

func TestVerbatimListingIsEscapedOnlyForATerminal(t *testing.T) {
	listing := func(p doc.Page) {
		p.Listing(doc.Listing{
			Parts: 2, Verbatim: true, Write: func(t *doc.Text, _ int) { t.Plain("a\n\t\x1b\xff").End() },
		})
	}
	expect(t, show(t, Options{}, listing), "a\n\t\x1b\xff\na\n\t\x1b\xff\n")
	expect(t, show(t, Options{Terminal: true}, listing), "a\n\t\\x1b\\xff\na\n\t\\x1b\\xff\n")
}

func TestOutputDoesNotGrowWithDepthOrOneLongCell(t *testing.T) {
	rows := make([]row, 2*windowRows+5)
	for i := range rows {
		rows[i] = row{depth: i, name: "block"}
	}
	rows[3].name = strings.Repeat("x", 100000)
	out := show(t, Options{}, treeOf(rows...))
	if lines := strings.Count(out, "\n"); lines != len(rows)+1 || len(out) > 100*lines {
		t.Errorf("%d rows made %d lines of %d bytes in all", len(rows), lines, len(out))
	}
	if !strings.Contains(out, "["+strconv.Itoa(len(rows)-1)+"] block") {
		t.Error("the last row does not give its depth")
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestFailedWriteIsReported(t *testing.T) {
	full := errors.New("disk full")
	if err := View(failingWriter{full}, Options{Boxed: true, Width: 80}, sample); !errors.Is(err, full) {
		t.Errorf("got error %v", err)
	}
}

// Whatever the cells hold, color changes nothing but color, nothing unsafe gets
// through, and a table with borders or without fits its width.
func TestAnyTableIsSafeAndFits(t *testing.T) {
	colorCode := regexp.MustCompile("\x1b\\[[0-9;]*m")
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "word", " ", ", ", "影", "\x1b[31m", "\n", "\xe9", "\u202e", "\u009b", "\t", strings.Repeat("long", 20),
	}), 0, 12), func(parts []string) string { return strings.Join(parts, "") })

	testenv.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		rows := make([]row, rapid.IntRange(1, 5).Draw(t, "rows"))
		for i := range rows {
			rows[i] = row{min(i, rapid.IntRange(0, 2).Draw(t, "depth")), text.Draw(t, "name"), i, text.Draw(t, "note")}
		}
		// So many sections leave no share of the rows that get borders.
		sections := rapid.SampledFrom([]int{1, boxedRowsPerView/boxedRowsAtLeast + 1}).Draw(t, "sections")
		view := func(p doc.Page) {
			p.Sections(sections, func(p doc.Page, i int) {
				if i == 0 {
					treeOf(rows...)(p)
				}
			})
		}
		options := Options{Boxed: rapid.Bool().Draw(t, "boxed"), Width: rapid.IntRange(40, 120).Draw(t, "width")}
		plain := show(t, options, view)
		options.Color = true
		if colored := show(t, options, view); colored == plain || colorCode.ReplaceAllString(colored, "") != plain {
			t.Fatalf("with color:\n%s\nwithout:\n%s", colored, plain)
		}
		for line := range strings.SplitSeq(plain, "\n") {
			if strings.ContainsFunc(line, func(r rune) bool {
				return !unicode.IsGraphic(r) || r == unicode.ReplacementChar
			}) {
				t.Fatalf("unsafe line %q", line)
			}
			if options.Boxed && width([]byte(line)) > options.Width {
				t.Fatalf("too wide:\n%s", plain)
			}
		}
	})
}

func TestLongCellKeepsItsPlace(t *testing.T) {
	const short = "a note that is too wide to be aligned with"
	for _, before := range []int{1, batchRows + 1} {
		view := func(note string) func(doc.Page) {
			rows := make([]row, before+2)
			rows[before] = row{0, "long", 7, note}
			rows[before+1] = row{0, "last", 12, "end"}
			return treeOf(rows...)
		}
		wide, long := strings.Repeat(short, 3), strings.Repeat("x", longText)
		want := strings.Replace(show(t, Options{}, view(wide)), wide, long, 1)
		if got := show(t, Options{}, view(long)); got != want {
			t.Errorf("after %d rows, a long cell gives %d bytes that differ from the %d wanted", before, len(got), len(want))
		}
	}
}

func TestSpillingChangesNoOutput(t *testing.T) {
	const lines = 60_000
	for _, options := range []Options{{}, {Color: true}} {
		for parts := 1; parts <= 3; parts++ {
			listing := func(afterLine func(*doc.Text)) string {
				return show(t, options, func(p doc.Page) {
					p.Line().Plain("before")
					p.Listing(doc.Listing{Parts: parts, Write: func(text *doc.Text, part int) {
						for i := range lines {
							afterLine(text.Add(doc.Name, "\x1b").Int(doc.Number, part*lines+i).End())
						}
					}})
				})
			}
			spilled := listing(func(text *doc.Text) {
				if text.Spill(); len(text.Ends) == lines {
					t.Error("all the lines of a part are held")
				}
			})
			if spilled != listing(func(*doc.Text) {}) {
				t.Errorf("%d parts with %+v come out differently", parts, options)
			}
		}
	}
}

func TestSectionsOnOnePageStayApart(t *testing.T) {
	const n = 10*manySections + 1
	section := func(p doc.Page, i int) {
		p.Fact(strings.Repeat("a", 1+i%3)).Int(doc.Plain, i)
		if i%2 == 0 {
			treeOf(row{0, "name", i, strings.Repeat("x", i%4)})(p)
			p.Gap()
		}
	}
	var want strings.Builder
	for i := range n {
		want.WriteString(show(t, Options{}, func(p doc.Page) { section(p, i) }))
	}
	got := show(t, Options{}, func(p doc.Page) { p.Sections(n, section) })
	if diff := cmp.Diff(want.String(), got); diff != "" {
		t.Error(diff)
	}
}
