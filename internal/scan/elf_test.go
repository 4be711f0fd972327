package scan

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/binspect/binspect/internal/render/doc"
)

// A label is a symbol, at an offset of the one data section.
type label struct {
	name         string
	offset, size int
}

// dataAddress is where the data section is loaded: not at its file offset.
const dataAddress = 0x4000

func encode(order binary.ByteOrder, parts ...any) (data []byte) {
	for _, part := range parts {
		data, _ = binary.Append(data, order, part)
	}
	return data
}

func ident(class elf.Class, order binary.ByteOrder) [elf.EI_NIDENT]byte {
	data := elf.ELFDATA2LSB
	if order == binary.BigEndian {
		data = elf.ELFDATA2MSB
	}
	return [elf.EI_NIDENT]byte{0x7f, 'E', 'L', 'F', byte(class), byte(data)}
}

// object64 and object32 lay out a header, four section headers, the data, the
// symbols and their names.
func object64(order binary.ByteOrder, data []byte, labels []label) []byte {
	names, table := []byte{0}, []elf.Sym64{{}}
	for _, l := range labels {
		table = append(table, elf.Sym64{
			Name: uint32(len(names)), Shndx: 1, Value: uint64(dataAddress + l.offset), Size: uint64(l.size),
		})
		names = append(names, l.name+"\x00"...)
	}
	start, size, tableSize := uint64(64+4*64), uint64(len(data)), uint64(binary.Size(table))
	return encode(order, elf.Header64{Ident: ident(elf.ELFCLASS64, order), Shoff: 64, Shnum: 4}, []elf.Section64{
		{},
		{Type: uint32(elf.SHT_PROGBITS), Addr: dataAddress, Off: start, Size: size},
		{Type: uint32(elf.SHT_DYNSYM), Off: start + size, Size: tableSize, Link: 3},
		{Type: uint32(elf.SHT_STRTAB), Off: start + size + tableSize},
	}, data, table, names)
}

func object32(order binary.ByteOrder, data []byte, labels []label) []byte {
	names, table := []byte{0}, []elf.Sym32{{}}
	for _, l := range labels {
		table = append(table, elf.Sym32{
			Name: uint32(len(names)), Shndx: 1, Value: uint32(dataAddress + l.offset), Size: uint32(l.size),
		})
		names = append(names, l.name+"\x00"...)
	}
	start, size, tableSize := uint32(52+4*40), uint32(len(data)), uint32(binary.Size(table))
	return encode(order, elf.Header32{Ident: ident(elf.ELFCLASS32, order), Shoff: 52, Shnum: 4}, []elf.Section32{
		{},
		{Type: uint32(elf.SHT_PROGBITS), Addr: dataAddress, Off: start, Size: size},
		{Type: uint32(elf.SHT_SYMTAB), Off: start + size, Size: tableSize, Link: 3},
		{Type: uint32(elf.SHT_STRTAB), Off: start + size + tableSize},
	}, data, table, names)
}

func TestSymbols(t *testing.T) {
	module := sample(t, "spirv/sparse_ids.spv")
	n := len(module)
	labels := []label{
		{"$d", 0, 0}, {"front_end", 0, n},
		{"_binary_a_end", n, 0}, {"_binary_b_start", n, 0},
		{"table", 2 * n, 2 * n},
	}
	want := []string{"front_end", "_binary_b_start", "table", "table+0x108", ""}
	for _, object := range []func(binary.ByteOrder, []byte, []label) []byte{object32, object64} {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			wantSymbols(t, object(order, bytes.Repeat(module, 5), labels), want...)
		}
	}
}

func wantSymbols(t *testing.T, file []byte, want ...string) {
	t.Helper()
	report, err := Scan(asFile(file), nil)
	var got []string
	for _, m := range report.Modules {
		got = append(got, m.Symbol.Value)
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and error %v, want %q", got, err, want)
	}
}

func TestLabels(t *testing.T) {
	module := sample(t, "spirv/sparse_ids.spv")
	n := len(module)
	file := object64(binary.LittleEndian, bytes.Repeat(module, 7), []label{
		{"pack", 0, 0}, {"$d", 8, 0}, {"pack_end", 2 * n, 0},
		{"table", 3 * n, 2 * n}, {"field", 3*n + 4, 4},
		{"back_end", 5 * n, 0},
	})
	wantSymbols(t, append(file, module...),
		"pack", "pack+0x108", "", "table", "table+0x108", "back_end", "back_end+0x108", "")
}

func TestTableDemanglesSymbols(t *testing.T) {
	for symbol, want := range map[string]string{
		"_ZN3gfx4packE": "gfx::pack", "_ZN3gfx4packE+0x108": "gfx::pack+0x108", "a+b+0x4": "a+b+0x4",
	} {
		if got := demangledSymbol(&Module{Symbol: doc.Some(symbol)}); got != want {
			t.Errorf("%s shows as %s, want %s", symbol, got, want)
		}
	}
}

func TestSectionOfAnObjectFileMayHaveAnAddress(t *testing.T) {
	module := sample(t, "spirv/sparse_ids.spv")
	file := object64(binary.LittleEndian, module, []label{{"shader", -dataAddress, len(module)}})
	file[16] = byte(elf.ET_REL)
	wantSymbols(t, file, "shader")
}

func TestExtendedSectionCount(t *testing.T) {
	const count = 70_000
	module, order := sample(t, "spirv/sparse_ids.spv"), binary.LittleEndian
	table := []elf.Sym64{{}, {Name: 8, Shndx: uint16(elf.SHN_ABS), Size: 1 << 20}, {Name: 1, Shndx: 0xffff}}
	start, size := uint64(64+count*64), uint64(len(module))
	sections := make([]elf.Section64, count)
	sections[0].Size = count
	sections[1] = elf.Section64{Type: uint32(elf.SHT_SYMTAB), Off: start + size, Size: 72, Link: 3}
	sections[2] = elf.Section64{Type: uint32(elf.SHT_SYMTAB_SHNDX), Off: start + size + 72, Size: 12, Link: 1}
	sections[3] = elf.Section64{Type: uint32(elf.SHT_STRTAB), Off: start + size + 84}
	sections[count-1] = elf.Section64{Type: uint32(elf.SHT_PROGBITS), Off: start, Size: size}
	sections[elf.SHN_ABS] = sections[count-1]
	wantSymbols(t, encode(order, elf.Header64{Ident: ident(elf.ELFCLASS64, order), Shoff: 64}, sections,
		module, table, []uint32{0, 0, count - 1}, []byte("\x00shader\x00absolute\x00")), "shader")
}
