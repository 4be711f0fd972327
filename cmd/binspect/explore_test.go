package main

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/binspect/binspect/internal/render/linked"
	"github.com/binspect/binspect/internal/testenv"
)

var (
	packedPart = regexp.MustCompile(`<script class="part" type="text/plain">(.*)</script>`)
	styleMark  = regexp.MustCompile("\t.")
)

// unpack reads a page as its script does.
func unpack(t *testing.T, page []byte) (book linked.Book, sheets []linked.Sheet) {
	t.Helper()
	for _, match := range packedPart.FindAllSubmatch(page, -1) {
		text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(match[1])))
		if err != nil {
			t.Fatal(err)
		}
		part := struct {
			Book   *linked.Book
			Sheets []linked.Sheet
		}{Book: &book}
		if err := json.NewDecoder(text).Decode(&part); err != nil {
			t.Fatal(err)
		}
		sheets = append(sheets, part.Sheets...)
	}
	return book, sheets
}

// The script takes for granted that every number leads somewhere.
func TestPagesAreWholeAndSmall(t *testing.T) {
	for _, pattern := range []string{"spirv/*.spv", "quirks/*.spv", "bef/*.bef", "tensorflow/*.bef"} {
		for _, path := range testenv.Samples(t, pattern) {
			name, data := filepath.Base(path), testenv.Read(t, path)
			page := runWith(data, "explore", "-").stdout
			if name == "glow.mangled.spv" { // nothing of it decodes
				continue
			}
			book, sheets := unpack(t, page)
			if len(page) > 4*len(data)+300_000 || len(sheets) == 0 || len(sheets) != len(book.Entries) {
				t.Errorf("%s: %d bytes, with %d sheets for %d entries", name, len(page), len(sheets), len(book.Entries))
			}
			for _, sheet := range sheets {
				checkSheet(t, name, sheet)
			}
		}
	}
}

func checkSheet(t *testing.T, name string, sheet linked.Sheet) {
	for _, pane := range sheet.Panes {
		if slices.ContainsFunc(pane.Rows, func(row linked.Row) bool { return len(row.Cells) != len(pane.Headers) }) {
			t.Errorf("%s: a row of %s does not fit its headers", name, pane.Title)
		}
	}
	for _, g := range sheet.Graphs {
		for _, node := range g.Nodes {
			leadsOut := func(e linked.Edge) bool { return e.To < 0 || e.To >= len(g.Nodes) }
			if len(node.Lines) == 0 || node.Frame >= len(g.Frames) || slices.ContainsFunc(node.Edges, leadsOut) {
				t.Errorf("%s: the node %+v does not fit its graph", name, node)
			}
		}
	}
}

func TestPageSaysWhatSpirvIDSays(t *testing.T) {
	path := testenv.Sample(t, "explore/glow.spv")
	_, sheets := unpack(t, mustRun(t, "explore", path))
	compared := 0
	for _, sheet := range sheets {
		for _, symbol := range sheet.Symbols {
			var words []string
			for _, block := range symbol.View {
				words = append(words, block.Label, string(block.Text))
				for _, header := range block.Headers {
					words = append(words, header.Title)
				}
				for _, row := range block.Rows {
					for _, cell := range row.Cells {
						words = append(words, string(cell))
					}
				}
			}
			got := strings.Fields(styleMark.ReplaceAllString(strings.Join(words, " "), ""))
			if got[0] == "block" {
				continue
			}
			compared++
			if want := strings.Fields(string(mustRun(t, "spirv", "id", path, symbol.Names[0]))); !slices.Equal(got, want) {
				t.Errorf("the page says\n%v\nand the command\n%v", got, want)
			}
		}
	}
	if compared < 50 {
		t.Errorf("only %d ids were compared", compared)
	}
}

// A page describes every id, also one that stands where it may not.
func TestPageOfAParameterOutsideFunctions(t *testing.T) {
	const opFunctionParameter, opConstant = 3<<16 | 55, 4<<16 | 43
	data := testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
	at := bytes.Index(data, binary.LittleEndian.AppendUint32(nil, opConstant))
	binary.LittleEndian.PutUint32(data[at:], opFunctionParameter)
	page := runWith(slices.Delete(data, at+12, at+16), "explore", "-").stdout
	if book, _ := unpack(t, page); book.FindingCount == 0 {
		t.Error("the page has no findings")
	}
}

func TestPageHasCommentsAndDirectives(t *testing.T) {
	const code = "layout(location = 0) in vec2 uv;\nlayout(location = 0) out vec4 color;\n\n"
	data := testenv.Read(t, testenv.Sample(t, "explore/glow.spv"))
	for text, want := range map[string]string{
		"// why\n#define A 1\nint a;\n": "1 #version 450|2 // why|3 #define A 1|4 int a;|5 float",
		"#if 0\nint a;\n#endif\n":       "1 #version 450|2 #if 0||4 #endif|5 float",
		"// why\n#line 2\nint a;\n\n\n": "1 #version 450|2 int a;|3 #line 2||5 float",
	} {
		changed := bytes.Replace(data, []byte(code), []byte(text+strings.Repeat(" ", len(code)-len(text))), 1)
		book, _ := unpack(t, runWith(changed, "explore", "-").stdout)
		var rows []string
		for _, row := range book.Sources[0].Rows {
			line := styleMark.ReplaceAllString(string(row.Cells[0]+" "+row.Cells[1]), "")
			rows = append(rows, strings.Join(strings.Fields(line), " "))
		}
		if got := strings.Join(rows, "|"); !strings.HasPrefix(got, want) {
			t.Errorf("%q is shown as %q, want %q first", text, got, want)
		}
	}
}

func TestPageOpensAtAnError(t *testing.T) {
	const opReturnValue = 2<<16 | 254
	data := testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
	at := bytes.Index(data, binary.LittleEndian.AppendUint32(nil, opReturnValue))
	data[at+4] = 1 // edge now returns what is no value
	book, _ := unpack(t, runWith(data, "explore", "-").stdout)
	if name := book.Entries[book.First].Name; !strings.Contains(string(name), "edge") {
		t.Errorf("the page opens at %q", name)
	}
}

// paddedGlow returns glow with a number of OpNops before the OpReturnValue of edge.
func paddedGlow(t *testing.T, count int) []byte {
	const opNop, opReturnValue = 1 << 16, 2<<16 | 254
	data := testenv.Read(t, testenv.Sample(t, "spirv/glow.spv"))
	at := bytes.Index(data, binary.LittleEndian.AppendUint32(nil, opReturnValue))
	return slices.Insert(data, at, bytes.Repeat(binary.LittleEndian.AppendUint32(nil, opNop), count)...)
}

func TestLargeModulesOnAPage(t *testing.T) {
	o := runWith(paddedGlow(t, 30_000), "explore", "-")
	if o.code != exitDone || !bytes.Contains(o.stderr, []byte("in brief")) {
		t.Errorf("a large module: exit code %d, message %q", o.code, o.stderr)
	}
	huge := paddedGlow(t, 1<<20)
	if o := runWith(huge, "explore", "-"); len(o.stdout) > 0 || !bytes.Contains(o.stderr, []byte("--function")) {
		t.Errorf("past the limit: %d bytes of output, message %q", len(o.stdout), o.stderr)
	}
	if book, _ := unpack(t, runWith(huge, "explore", "-", "-f", "main").stdout); len(book.Entries) != 2 {
		t.Errorf("with --function the page has %v", book.Entries)
	}
}
