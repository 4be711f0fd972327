package input

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unsafe"

	"github.com/binspect/binspect/internal/testenv"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	return string(testenv.Read(t, testenv.Sample(t, name)))
}

// fromStdin loads data from a stream that delivers it in pieces.
func fromStdin(data string) ([]Module, error) {
	return Load(Path{Name: Stdin}, iotest.HalfReader(strings.NewReader(data)))
}

// fromSearch loads data as a file that was met in a directory.
func fromSearch(t *testing.T, name, data string) ([]Module, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(data), 0o666); err != nil {
		t.Fatal(err)
	}
	return Load(Path{Name: path, Found: true}, nil)
}

func gzipped(data string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, data)
	_ = w.Close()
	return packed.String()
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

// spell writes each byte or word of data in a format.
func spell[T uint8 | int8 | uint16 | int16 | uint32 | int32 | uint64](data, format string) string {
	elements := make([]T, len(data)/binary.Size(T(0)))
	_, _ = binary.Decode([]byte(data), binary.LittleEndian, elements)
	var text strings.Builder
	for _, e := range elements {
		fmt.Fprintf(&text, format, e)
	}
	return text.String()
}

func wantModule(t *testing.T, modules []Module, err error, data string) Module {
	t.Helper()
	if err != nil || len(modules) != 1 {
		t.Fatalf("got %d modules and error %v, want one", len(modules), err)
	}
	m := modules[0]
	if string(m.Data) != data || m.Format != formatOf([]byte(data)) {
		t.Fatalf("got %d bytes of %q, which are not the %d wanted", len(m.Data), m.Format, len(data))
	}
	if uintptr(unsafe.Pointer(&m.Data[0]))%8 != 0 {
		t.Error("the data is not aligned")
	}
	return m
}

func TestSavedForms(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	glslc, err := fromStdin(sample(t, "spirv/glow.glslc-c.inc"))
	if err != nil || len(glslc[0].Data) != 1656 || word(glslc[0].Data, 8)>>16 != 13 {
		t.Fatalf("glslc's array is not its 1656 bytes from generator 13 (error: %v)", err)
	}
	forms := map[string]string{
		"glslang-x.txt": glow, "glslang-vn.h": glow, "xxd-i.h": glow, "xxd-p.txt": glow, "xxd.txt": glow,
		"glslc-c.inc": string(glslc[0].Data), "glslc-num.inc": string(glslc[0].Data),
	}
	ways := map[string]func(string) string{
		"as is":     func(s string) string { return s },
		"CRLF":      strings.NewReplacer("\n", "\r\n").Replace,
		"CR":        strings.NewReplacer("\n", "\r").Replace,
		"indented":  strings.NewReplacer("\n", "\n\n    ").Replace,
		"suffixes":  strings.NewReplacer(",", "u,").Replace,
		"upper":     strings.ToUpper,
		"trimmed":   strings.TrimSpace,
		"gzip":      gzipped,
		"BOM":       func(s string) string { return "\ufeff" + s },
		"UTF-16 LE": func(s string) string { return asUTF16(s, binary.LittleEndian) },
		"UTF-16 BE": func(s string) string { return asUTF16(s, binary.BigEndian) },
		"comments": func(s string) string {
			return "/* 0x07230203,\n0x10000 */ # 1\n" + strings.ReplaceAll(s, "\n", "  // 0xff, 12\n")
		},
		"long prologue": func(s string) string { return strings.Repeat("// License.\n", headSize/8) + s },
	}
	for form, want := range forms {
		for way, save := range ways {
			t.Run(form+"/"+way, func(t *testing.T) {
				text := save(sample(t, "spirv/glow."+form))
				modules, err := fromStdin(text)
				wantModule(t, modules, err, want)
				modules, err = fromSearch(t, "saved", text)
				wantModule(t, modules, err, want)
			})
		}
	}
}

func TestSpellings(t *testing.T) {
	glow, swapped, tiny := sample(t, "spirv/glow.spv"), sample(t, "spirv/glow.be.spv"), sample(t, "bef/tiny.bef")
	words := spell[uint32](glow, "%#x, ")
	large := glow + strings.Repeat("\x00", 3*headSize)
	for _, c := range []struct{ text, data, form string }{
		{glow, glow, ""},
		{swapped, swapped, ""},
		{large, large, ""},
		{gzipped(large), large, "gzip"},
		{gzipped(tiny[:9]) + gzipped(tiny[9:]) + strings.Repeat("\x00", 512), tiny, "gzip"},
		{gzipped(words), glow, "list of numbers in gzip"},
		{fmt.Sprintf("%x", tiny), tiny, "hex digits"},
		{fmt.Sprintf("% X", swapped), swapped, "hex digits"},
		{fmt.Sprintf("00000100: %x  // ab\n00000110: %x\n", tiny[:16], tiny[16:]), tiny, "xxd dump"},
		{"alignas(8) char model[251] = {" + spell[uint8](tiny, "0x%02x,") + "};", tiny, "C array model"},
		{"byte[] b = {" + spell[int8](glow, "%d, ") + "};", glow, "C array b"},
		{"char o[] = {" + spell[uint8](glow, "%#o, ") + "};", glow, "C array o"},
		{"uint32_t be[] = {" + spell[uint32](swapped, "%#xUL, ") + "};", swapped, "C array be"},
		{"namespace n { std::array<uint32_t, 396> a{{" + words + "}}; }", glow, "C array a"},
		{"pub const R: [u32; 396] = [" + spell[uint32](glow, "%#x_u32, ") + "];", glow, "C array R"},
		{"var g = []uint32{" + words + "}", glow, "C array g"},
		{"#if 0\n%1 = OpLabel\n#endif\nconst int d[] = {" + spell[int32](glow, "%d,") + "};", glow, "C array d"},
		{"char *s = \"/* \\\"\"; float f = 3d + 7.5f; int x[] = {" + words + "};", glow, "C array x"},
	} {
		t.Run(c.form, func(t *testing.T) {
			modules, err := fromStdin(c.text)
			if m := wantModule(t, modules, err, c.data); m.Form != c.form || m.Name != "" {
				t.Errorf("form %q and name %q, want %q and none", m.Form, m.Name, c.form)
			}
			modules, err = fromSearch(t, "saved", c.text)
			wantModule(t, modules, err, c.data)
		})
	}
}

func TestSeveralArrays(t *testing.T) {
	header := sample(t, "spirv/glow.glslang-vn.h") + "const int magics[] = {0x07230203, 0x03022307, 1, 2, 3};\n" +
		sample(t, "spirv/glow.xxd-i.h") + sample(t, "spirv/glow.glslang-vn.h") +
		"char model[] = {" + spell[uint8](sample(t, "bef/tiny.bef"), "%d,") + "};"
	modules, err := fromStdin(header)
	var got []string
	for _, m := range modules {
		got = append(got, fmt.Sprint(m.Name, " ", m.Format, " ", len(m.Data)))
	}
	want := []string{"glow_frag spirv 1584", "glow_spv spirv 1584", "glow_frag#3 spirv 1584", "model bef 251"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}

// recode reads data as one character a byte, as a legacy code page does.
func recode(data string, high func(byte) rune) string {
	var text []rune
	for _, b := range []byte(data) {
		text = append(text, rune(b))
		if b >= 0x80 {
			text[len(text)-1] = high(b)
		}
	}
	return string(text)
}

func TestCauses(t *testing.T) {
	glow, tiny := sample(t, "spirv/glow.spv"), sample(t, "bef/tiny.bef")
	header, dump := sample(t, "spirv/glow.glslang-vn.h"), strings.SplitAfter(sample(t, "spirv/glow.xxd.txt"), "\n")
	latin1, lost := func(b byte) rune { return rune(b) }, func(byte) rune { return '?' }
	for _, c := range []struct {
		data    string
		kind    Kind
		offset  int
		message string
	}{
		{"", Empty, -1, "empty"},
		{"\ufeff\r\n", Empty, -1, "empty"},
		{gzipped(""), Empty, -1, "empty"},
		{sample(t, "spirv/glow.spvasm"), AssemblyText, -1, "spirv-as"},
		{asUTF16("; SPIR-V\r\n", binary.LittleEndian), AssemblyText, -1, "spirv-as"},
		{"// 3 ops\nfunc.func @f() {\n", MLIRText, -1, "tfrt_translate"},
		{"\"builtin.module\"() ({\n", MLIRText, -1, "tfrt_translate"},
		{"module {\n  spirv.module Logical GLSL450 {", MLIRText, -1, "mlir-translate"},
		{sample(t, "spirv/glow.frag"), ShaderSource, -1, "glslang"},
		{"version https://git-lfs.github.com/spec/v1\noid sha256:0b\nsize 3\n", LFSPointer, -1, "git lfs pull"},
		{sample(t, "spirv/two_modules.bin"), Container, -1, "container with modules inside"},
		{"\x7fELF\x00" + tiny, Container, -1, "ELF library or program with modules inside"},
		{"\x7fELF\x00" + MagicSPIRV + OpeningBEF, Container, -1, "look for modules"},
		{"PK\x03\x04\x00", Container, -1, "zip archive"},
		{gzipped(gzipped(glow)), Container, -1, "unpack it"},
		{"hello", Unknown, -1, "this is text"},
		{"\x89PNG\x00", Unknown, -1, "starts with 89 50 4e 47"},

		{sample(t, "spirv/glow.mangled.spv"), TextMangled, 112, "EF BF BD, 34 times"},
		{strings.ToValidUTF8(tiny, replacement), TextMangled, 1, "EF BF BD"},
		{strings.ReplaceAll(glow, "\n", "\r\n"), TextMangled, strings.Index(glow, "\n"), "0D 0A"},
		{strings.ReplaceAll(tiny, "\n", "\r\n"), TextMangled, strings.Index(tiny, "\n"), "0D 0A"},
		{recode(glow, latin1), TextMangled, 112, "Latin-1"},
		{recode(glow, lost), TextMangled, 1576, "question mark"},
		{recode(tiny, latin1), TextMangled, 0, "saved as text"},
		{"\ufeff" + glow, TextMangled, 0, "saved as text"},
		{asUTF16(recode(glow, latin1), binary.LittleEndian), TextMangled, 0, "PowerShell"},
		{asUTF16(recode(tiny, lost), binary.LittleEndian), TextMangled, 0, "PowerShell"},

		{gzipped(glow)[:300], Malformed, -1, "cut short"},
		{header[:len(header)-3], Malformed, len(header) - 3, "ends inside an array"},
		{strings.Replace(header, "0x4c534c47", "0x4c5g4c47", 1), Malformed, strings.Index(header, "0x4c534c47"),
			`line 5: "0x4c5g4c47"`},
		{"{0x07230203, 0x100000000}", Malformed, 13, "not a number of 32 bits"},
		{"{3, 2, 35, 7, 0, 256}", Malformed, 17, "not a number of 8 bits"},
		{"0x07230203,0x10000,0,9,0;1", Malformed, 24, `";1" is not a number`},
		{"0302230700\n000", Malformed, 11, `line 2: "000" is not a number`},
		{dump[0] + dump[2], Malformed, len(dump[0]), "goes on at 00000020, but the lines before hold 16 bytes"},
		{dump[0] + "*\n", Malformed, len(dump[0]) + 2, "no offset follows"},
		{dump[0] + dump[1] + "*\n70000000\n", Malformed, 2*len(dump[0]) + 2, "past the limit"},
		{dump[0] + "[...]\n" + dump[5], Malformed, len(dump[0]), `"[...]" is not a number`},
		{" 07230203 00010000\n*\n 00000001\n", Malformed, 19, "with -v"},
		{"{0x07230203, 0x10000, 0, 9, 0,\n#ifdef A\n1,\n#endif\n}", Malformed, 31, "depends on a macro"},
		{"{\n#if A\n0x07230203, 0x10000, 0, 9, 0,\n#else\n1,\n#endif\n}", Malformed, 38, "depends on a macro"},
		{"s = " + `"` + spell[uint8](glow[:20], `\x%02x`) + "\n", Malformed, 85, "not closed"},
		{base64.StdEncoding.EncodeToString([]byte(glow[:30])) + "!AAA", Malformed, 40, "not base64"},
		{"{396, " + spell[uint32](glow, "%d,") + "}", Container, -1, "an array with modules inside"},
		{appleDouble, Unknown, -1, "macOS"},
	} {
		_, err := fromStdin(c.data)
		cause, ok := errors.AsType[*Error](err)
		placed := ok && cause.Kind == c.kind && cause.FileOffset() == c.offset
		if !placed || !strings.Contains(cause.Message, c.message) {
			t.Errorf("%.24q: got %#v, want kind %d at %d with %q", c.data, err, c.kind, c.offset, c.message)
		}
	}
}

func TestSoundModulesAreNotMangled(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	// Without functions, this module is valid UTF-8 from end to end.
	library := glow[:spirvHeaderSize+8] + "\x07\x00\x03\x00\x01\x00\x00\x00" + replacement + "\x00"
	for _, data := range []string{
		strings.Replace(glow, "edge", replacement+"e", 1),
		strings.Replace(glow, "edge", replacement+"e", 1)[:1001],
		strings.Replace(sample(t, "bef/tiny.bef"), "d.k", replacement, 1),
		library,
		library + "\x00\x00\x00\x00",
		strings.Replace(library, replacement, "a\r\n", 1),
	} {
		modules, err := fromStdin(data)
		wantModule(t, modules, err, data)
	}
}

func TestSearchSkipsOtherFiles(t *testing.T) {
	for _, data := range []string{
		"",
		"static const unsigned int SpvMagicNumber = 0x07230203;",
		"uint32_t header[] = {0x07230203, 0x00010000, 0, 10, 0};",
		"The file starts 0x07230203, 0x10000, 0, 9, 0, 0x20011, 1 and so on.",
		"0302 2307 is the magic number.",
		"It starts:\n```\n" + sample(t, "spirv/glow.xxd.txt")[:3*68] + "```\n",
		"start := " + strconv.Quote(sample(t, "spirv/glow.spv")[:28]) + "\nend()",
		"{0x0b, 0xef, 0x00, 0x00}",
		MagicBEF + "other",
		magicGzip + "\xff",
		gzipped("notes"),
		sample(t, "spirv/glow.spvasm"),
		sample(t, "spirv/two_modules.bin"),
	} {
		if _, err := fromSearch(t, "other.h", data); !errors.Is(err, ErrSkipped) {
			t.Errorf("%.40q: got %v, want it skipped", data, err)
		}
	}
	for _, name := range []string{"a.spv", "a.BEF", "a.spv.gz"} {
		if _, err := fromSearch(t, name, "notes"); err == nil || errors.Is(err, ErrSkipped) {
			t.Errorf("%s: got %v, want an error", name, err)
		}
	}
}

// endless repeats a byte.
type endless byte

func (e endless) Read(buf []byte) (int, error) {
	return copy(buf, bytes.Repeat([]byte{byte(e)}, min(len(buf), headSize))), nil
}

func TestLimits(t *testing.T) {
	wantKind := func(err error, kind Kind) {
		t.Helper()
		if cause, ok := errors.AsType[*Error](err); !ok || cause.Kind != kind {
			t.Errorf("got %v, want kind %d", err, kind)
		}
	}
	_, err := Load(Path{Name: Stdin}, endless(0))
	wantKind(err, Unknown)
	_, err = Load(Path{Name: Stdin}, endless('y'))
	wantKind(err, Unknown)

	const mebibyte = 1 << 20
	zeros := gzipped(string(make([]byte, mebibyte)))
	_, err = fromStdin(gzipped(MagicSPIRV) + strings.Repeat(zeros, freeInflation/mebibyte+1))
	wantKind(err, TooLarge)

	wantKind((&source{r: endless(0)}).fillAll(mebibyte), TooLarge)
	wantKind((&source{size: MaxBEF + 1}).fillAll(MaxBEF), TooLarge)
}

func FuzzLoad(f *testing.F) {
	for _, path := range testenv.Samples(f, "spirv/glow.*") {
		data := testenv.Read(f, path)
		f.Add(data[:min(len(data), 400)])
	}
	f.Add([]byte(sample(f, "bef/tiny.bef")))
	for _, c := range pastedForms(sample(f, "spirv/glow.spv")[:48]) {
		f.Add([]byte(c))
	}
	f.Add([]byte("0000000 001003 003443 000000 000001\n0000010 000000 000000 000000 000000\n*\n0000047\n$ "))
	f.Add([]byte("00000000  0b ef 00 00  02 00  |......|\n00000006  61 62  |ab|\n00000008\n"))
	f.Add([]byte("int a[] = {11, -17, 0, 0u, 3d};"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, expected := range []bool{false, true} {
			modules, err := load(&source{data: data, done: true}, expected)
			if (err == nil) == (len(modules) == 0) {
				t.Fatalf("got %d modules and error %v", len(modules), err)
			}
			if cause, ok := errors.AsType[*Error](err); ok && cause.Offset > len(data) {
				t.Fatalf("the offset %d is outside the file", cause.Offset)
			}
			for _, m := range modules {
				if m.Format == "" || m.Format != formatOf(m.Data) {
					t.Fatalf("a module of format %q starts with %.4x", m.Format, m.Data)
				}
			}
		}
	})
}
