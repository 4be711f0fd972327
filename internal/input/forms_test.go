package input

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const appleDouble = "\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        "

// surroundings are what people paste along with a dump.
var surroundings = map[string]string{
	"alone":  "%s",
	"prompt": "dev@box:~/a$ cat out/*.txt | head -n 900\n%s\ndev@box:~/a$ ",
	"fence":  "It fails on 2 cards:\n\n```console\n$ show a\n%s\n```\nadd a note\n",
}

func wantAnywhere(t *testing.T, text, data string) {
	t.Helper()
	for place, format := range surroundings {
		t.Run(place, func(t *testing.T) {
			pasted := fmt.Sprintf(format, text)
			modules, err := fromStdin(pasted)
			wantModule(t, modules, err, data)
			modules, err = fromSearch(t, "saved", strings.ReplaceAll(pasted, "\n", "\r\n"))
			wantModule(t, modules, err, data)
		})
	}
}

func TestDumpsOfRealTools(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	// Rows that repeat, and rows whose characters look like cells or comments.
	text := strings.Repeat("\x00", 96) + strings.Repeat("ab 12 /* cd # 00", 6) + strings.Repeat(" ", 36)
	repetitive := glow[:28] + "\x03\x00\x3a\x00" + text + glow[28:]
	modules := map[string]string{
		"glow": glow, "repetitive": repetitive, "swapped": sample(t, "spirv/glow.be.spv"), "bef": sample(t, "bef/tiny.bef"),
	}
	for _, line := range []string{
		"xxd", "xxd -e", "xxd -e -g8", "xxd -g4", "xxd -g1 -u", "xxd -d -a", "xxd -b", "xxd -p", "xxd -p -c1", "xxd -c32",
		"xxd -o 4096", "hexdump", "hexdump -C", "hexdump -x", "hexdump -d", "hexdump -b",
		"od", "od -tx1", "od -Ax -tx1z", "od -Ad -tx4", "od -tx8", "od -td4", "od -tu1", "od -to4", "od -td2",
		"od -v -An -tx4", "od -v -An -tx4 -w4", "od -v -An -tx1", "od -v -An -tu2", "base64",
	} {
		for name, data := range modules {
			t.Run(line+"/"+name, func(t *testing.T) {
				args := strings.Fields(line)
				tool := exec.CommandContext(t.Context(), args[0], args[1:]...)
				tool.Stdin = strings.NewReader(data)
				dump, err := tool.Output()
				if err != nil {
					t.Skipf("this system's %s does not run so: %v", args[0], err)
				}
				if name == "swapped" && strings.Contains(line, "-tx4") {
					data = glow // Bare words do not show a byte order.
				}
				wantAnywhere(t, string(dump), data)
			})
		}
	}
}

func pastedForms(module string) map[string]string {
	head, tail := spell[uint32](module[:24], "%#x,"), spell[uint32](module[24:], "%#x,")
	array := func(between string) string { return "int a[] = {" + head + "\n" + between + "};" }
	separated := func(separator string) string {
		halves := regexp.MustCompile(`0x(....)`)
		return "a = [" + halves.ReplaceAllString(spell[uint32](module, "0x%08x,"), "0x${1}"+separator) + "];"
	}
	encoded := base64.StdEncoding.EncodeToString([]byte(module))
	return map[string]string{
		"word to a line": spell[uint32](module, "%08x\n"),
		"short words":    spell[uint32](module, "%x\n"),
		"commas":         spell[uint8](module, "%02x, "),
		"x bytes":        spell[uint8](module, "x%02x,"),
		"x words":        spell[uint32](module, "x%08x "),
		"0x bytes":       spell[uint8](module, "0x%02x "),
		"debugger":       "0x7ffc10:\t" + spell[uint32](module, "0x%08x\t"),
		"16 bits":        "const uint16_t a[] =\n{\n" + spell[uint16](module, "0x%04x, ") + "\n};",
		"signed 16 bits": "short a[] = {" + spell[int16](module, "%d, ") + "};",
		"64 bits":        "const uint64_t a[] = {" + spell[uint64](module+"\x00\x00\x00\x00", "%#xULL, ") + "};",
		"C++ separators": separated("'"),
		"Go separators":  separated("_"),
		"octal string":   "const char a[] =\n\"" + spell[uint8](module, `\%03o`) + "\"\n;",
		"joined strings": "const char a[] =\n" + spell[uint8](module, "  \"\\x%x\"\n") + ";",
		"escapes":        "a := " + strconv.Quote(module),
		"Python bytes":   "a = b'" + spell[uint8](module, `\x%02x`) + "'",
		"base64":         encoded,
		"base64 in JSON": `{"code": "` + encoded + `"}`,
		"if 0":           array("#if 0\n1, it's\n#ifdef A\n2,\n#else\n3,\n#endif\n#endif\n" + tail),
		"else":           array("#  if 0 // old\n1,\n#elif 0\n2,\n#else\n" + tail + "\n#endif\n"),
		"if 1":           array("#if 1\n" + tail + "\n#elif A\n1,\n#else\n2,\n#endif\n"),
		"if 0 in front":  "int a[] = {\n#if 0\n5,\n#else\n" + head + tail + "\n#endif\n};",
		"comment":        array("# if this is stale, build again\n" + tail),
	}
}

func TestPastedForms(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	for _, module := range []string{glow, glow[:28] + "\x00\x00\x01\x00" + glow[28:]} {
		for name, text := range pastedForms(module) {
			t.Run(name, func(t *testing.T) { wantAnywhere(t, text, module) })
		}
	}
	tiny := sample(t, "bef/tiny.bef")
	padded := tiny + strings.Repeat("\x00", 7)
	wantAnywhere(t, "{"+spell[uint16](padded[:252], "%d,")+"}", tiny)
	wantAnywhere(t, "{"+spell[uint32](padded[:252], "%d,")+"}", tiny)
	wantAnywhere(t, "{"+spell[uint64](padded, "%d,")+"}", tiny)
}

// Some width ends the first line where a section ends.
func TestBase64OfAnyWidth(t *testing.T) {
	for _, name := range []string{"bef/tiny.stripped.bef", "bef/empty_module.stripped.bef", "spirv/sparse_ids.spv"} {
		data := sample(t, name)
		encoded := []byte(base64.StdEncoding.EncodeToString([]byte(data)))
		for width := 8; width < len(encoded); width += 4 {
			wrapped := bytes.Join(slices.Collect(slices.Chunk(encoded, width)), []byte("\n"))
			modules, err := fromStdin(string(wrapped))
			wantModule(t, modules, err, data)
		}
	}
}

func TestBase64ModulesOnALineEach(t *testing.T) {
	for _, name := range []string{"bef/tiny.bef", "bef/tiny.stripped.bef", "spirv/sparse_ids.spv"} {
		line := base64.RawStdEncoding.EncodeToString([]byte(sample(t, name))) + "\n"
		modules, err := fromStdin(strings.Repeat(line, 3) + "and so on\n")
		if err != nil || len(modules) != 3 {
			t.Fatalf("%s: got %d modules and error %v", name, len(modules), err)
		}
		wantModule(t, modules[2:], nil, sample(t, name))
	}
}

func TestSeveralDumps(t *testing.T) {
	dump := sample(t, "spirv/glow.xxd.txt")
	for _, between := range []string{"", "$ xxd b.spv\n", "```\nand\n```\n"} {
		modules, err := fromStdin(dump + between + dump)
		if err != nil || len(modules) != 2 || modules[1].Name != "#2" || len(modules[1].Data) != 1584 {
			t.Errorf("with %q between: got %d modules and error %v", between, len(modules), err)
		}
	}
}

func TestBytesAfterGzip(t *testing.T) {
	glow := sample(t, "spirv/glow.spv")
	for count := range 12 {
		modules, err := fromStdin(gzipped(glow) + strings.Repeat("\x00", count))
		wantModule(t, modules, err, glow)
	}
}

func TestArrayOfCountedModules(t *testing.T) {
	counted := strings.Repeat("\x8c\x01\x00\x00"+sample(t, "spirv/glow.spv"), 2)
	for _, list := range []string{spell[uint32](counted, "%#x,"), spell[int8](counted, "%d,")} {
		var got []byte
		err := Read(Path{Name: Stdin}, strings.NewReader("a[] = {"+list+"};"), func(s Stream) {
			got, _ = io.ReadAll(s.Reader)
		})
		if err != nil || string(got) != counted {
			t.Errorf("got %d bytes and error %v, want the array's %d", len(got), err, len(counted))
		}
	}
}

func TestFilesKnownByName(t *testing.T) {
	if _, err := fromSearch(t, "._a.spv", appleDouble); !errors.Is(err, ErrSkipped) {
		t.Errorf("got %v, want ._a.spv skipped", err)
	}
	path := filepath.Join(t.TempDir(), "serialized_mlrt.mlir.mlrt")
	if err := os.WriteFile(path, []byte("\x02\x00\x00\x00\x20\x00\x00\x00"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(Path{Name: path}, nil); err == nil || !strings.Contains(err.Error(), "MLRT bytecode") {
		t.Errorf("got %v, want MLRT named", err)
	}
}
