package scan

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"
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
			report, err := Scan(asFile(object(order, bytes.Repeat(module, 5), labels)), nil)
			var got []string
			for _, m := range report.Modules {
				got = append(got, m.Symbol.Value)
			}
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%v: got %q and error %v, want %q", order, got, err, want)
			}
		}
	}
}
