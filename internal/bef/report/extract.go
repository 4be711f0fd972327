package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/readable"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/prose"
)

// Extracted is a value that was written to a file.
type Extracted struct {
	Offset int    `json:"offset" doc:"The file offset of the value, which may be inside an aggregate."`
	Path   string `json:"path"`
}

// A Saver makes a file of about that name, and returns its path.
type Saver func(name string, write func(io.Writer) error) (path string, err error)

type extractor struct {
	*Attributes
	save    Saver
	budget  int // of bytes that the file does not hold
	refusal error
}

// Extract saves each listed tensor, also those inside aggregates, as a NumPy
// array, and each compiled unit as MLIR. It stops at the first failure to save.
// It passes over a tensor that is past MaxTensorExpansion, and then returns why.
func (r *Attributes) Extract(f *bef.File, save Saver) error {
	e, m := extractor{Attributes: r, save: save, budget: MaxTensorExpansion}, tensorflow.Of(f)
	for _, row := range r.Attributes {
		var first AttributeUser
		if len(row.Users) > 0 {
			first = row.Users[0]
		}
		var err error
		switch a := &f.Attributes[row.index]; {
		case m.Meaning(a) == tensorflow.TensorProto:
			err = e.proto(f.Value(a), first.Node)
		case a.Certain():
			err = e.value(f.Value(a), first.storedName)
		}
		if err != nil {
			return err
		}
	}
	return e.refusal
}

func (e *extractor) value(v bef.Value, label string) error {
	switch v.Kind() {
	case bef.KindDense:
		return e.write(v, label, ".npy", newArray(v.Tensor()).write)
	case bef.KindUnit:
		return e.write(v, label, ".mlir", func(w io.Writer) error {
			_, err := w.Write(v.Unit().Module)
			return err
		})
	case bef.KindAggregate:
		for i := range v.Len() {
			if err := e.value(v.Element(i), label); err != nil {
				return err
			}
		}
	}
	return nil
}

// proto passes over a tensor that is invalid or has no array form, as its row says.
func (e *extractor) proto(v bef.Value, node string) error {
	proto, invalid := tensorflow.ParseTensor(v)
	if invalid != nil || proto.Type == 0 {
		return nil //nolint:nilerr // It is a finding of check, and no failure to extract.
	}
	array := newArray(proto.Tensor)
	madeUp := array.Len - array.Held()
	if array.Type == bef.String {
		madeUp = array.Len // each is padded to the longest
	}
	if madeUp > e.budget/array.itemSize {
		e.refusal = cmp.Or(e.refusal, error(&bef.Error{
			Kind: bef.FaultLimit, Offset: v.Start, Function: bef.NoFunction, Kernel: bef.NoKernel,
			Cause: fmt.Sprintf("%s is not extracted: it is stored in %s, and the limit on what the tensors "+
				"of a file expand to is %d MiB", readable.AppendTensorType(nil, &proto.Tensor),
				prose.Count(len(v.Text()), "byte"), MaxTensorExpansion>>20),
		}))
		return nil
	}
	e.budget -= madeUp * array.itemSize
	return e.write(v, node, ".npy", array.write)
}

func (e *extractor) write(v bef.Value, label, extension string, write func(io.Writer) error) error {
	if label != "" {
		label = "." + label
	}
	path, err := e.save(fmt.Sprintf("%#x%s%s", v.Start, label, extension), write)
	if err == nil {
		e.Extracted = append(e.Extracted, Extracted{v.Start, path})
	}
	return err
}
