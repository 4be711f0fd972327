// Package outline turns BEF files into what package diff compares.
//
// A function is an item whose lines are its signature, its kernels and its
// return. A register becomes a reference to the line that defines it, and an
// attribute a value that is known by its bytes.
package outline

import (
	"sync"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/diff"
	"github.com/binspect/binspect/internal/parallel"
	"github.com/binspect/binspect/internal/render/doc"
)

// Pair returns the outlines of two files. Locations, attribute names and register
// types are left out unless debug is set.
func Pair(older, newer *bef.File, debug bool) diff.Input {
	// What only one of the files records is not compared.
	typed := older.Section(bef.SectionAttributeTypes) != nil && newer.Section(bef.SectionAttributeTypes) != nil
	sources := [2]*source{newSource(older, debug), newSource(newer, debug)}
	oneDevice := sync.OnceValue(func() bool { return haveOneDevice(sources[:]...) })
	sources[0].oneDevice, sources[1].oneDevice = oneDevice, oneDevice
	// A key that only one file can tell from other attributes would keep its two kernels from pairing.
	exactKeys := sources[0].misfitOps() != sources[1].misfitOps()
	sources[0].exactKeys, sources[1].exactKeys = exactKeys, exactKeys
	var outlines [2]*diff.Outline
	parallel.For(2, func(i int) { outlines[i] = build(sources[i], typed) })
	edits := sync.OnceValue(func() map[[2]int]string { return nodeEdits(sources[0], sources[1]) })
	return diff.Input{
		Old: outlines[0], New: outlines[1],
		Contrast:  func(t *doc.Text, i, j int) { contrast(t, sources[0].attribute(i), sources[1].attribute(j)) },
		EditPlace: func(i, j int) string { return edits()[[2]int{i, j}] },
	}
}

// build adds the functions, the attributes, the kernel names and the version.
func build(s *source, typed bool) *diff.Outline {
	f, kernels := s.f, s.kernelCount()
	b := builder{
		source: s, out: diff.New(s, s.versionItem()+1, kernels+2*len(f.Functions)+len(f.Attributes), 4*kernels),
	}
	for _, name := range f.KernelNames {
		b.kernelNames = append(b.kernelNames, diff.Hash(0).Text(name.Text))
	}
	for i := range f.Functions {
		b.addFunction(&f.Functions[i])
	}
	for i := range f.Attributes {
		a := &f.Attributes[i]
		b.out.AddItem(diff.Item{What: "attribute", Tier: diff.Declaration, Value: true, Quiet: true})
		b.out.AddLine(a.Span.Start, attributeShape(f, a, typed))
	}
	// A runtime must provide every kernel that the file names, used or not.
	for i, name := range f.KernelNames {
		b.out.AddItem(diff.Item{What: "kernel", Key: name.Text})
		b.out.AddLine(name.Span().Start, b.kernelNames[i])
	}
	b.out.AddItem(diff.Item{What: "version", Key: "BEF"})
	b.out.AddLine(len(bef.Magic), diff.Hash(0).Add(uint64(f.Version)))
	return b.out
}

// attributeShape stands for a value. Without its type there is no telling where
// it ends, so whatever could be padding is left off in both files.
func attributeShape(f *bef.File, a *bef.Attribute, typed bool) diff.Hash {
	value := f.Bytes(a.Span)
	if typed {
		return diff.Hash(0).Add(uint64(a.Type)).Bytes(value)
	}
	return diff.Hash(0).Bytes(withoutPadding(value))
}
