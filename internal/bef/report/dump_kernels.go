package report

import (
	"bytes"
	"math"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/render/doc"
)

const detailIndent, partIndent = "  ", "    "

// A kernelLine is a row of the kernel table: a kernel with its attributes, or
// some of its details on a line below it.
type kernelLine struct {
	kernel *bef.Kernel
	lineContents
}

// lineContents is what has to be kept of each line, of which there may be millions.
type lineContents struct {
	index bef.KernelIndex
	// The details are the attributes and then, if it has no column, the location.
	from, to int32
	below    bool
	// node marks the line, in a terminal, that has the TensorFlow node.
	node bool
	// part is the stretch of a value that is too long for one line.
	part bef.Span
}

// A lineList grows a block at a time, so that it leaves no copies behind.
type lineList struct {
	blocks [][]lineContents
	len    int
}

const blockLines = 1024

func (l *lineList) add(line kernelLine) {
	if l.len%blockLines == 0 {
		l.blocks = append(l.blocks, make([]lineContents, 0, min(l.len, blockLines)))
	}
	last := &l.blocks[len(l.blocks)-1]
	*last = append(*last, line.lineContents)
	l.len++
}

func (v *functionView) kernelTable() doc.Table {
	fn := v.fn
	lines, locationColumn := doc.List[kernelLine]{Len: len(fn.Kernels), Fill: v.wholeKernel}, true
	if v.options.Width > 0 {
		spread := v.spread(true)
		if spread == nil {
			spread, locationColumn = v.spread(false), false
		}
		lines = doc.List[kernelLine]{Len: spread.len, Fill: func(line *kernelLine, i int) {
			line.lineContents = spread.blocks[i/blockLines][i%blockLines]
			line.kernel = &fn.Kernels[line.index]
		}}
	}
	columns := doc.Columns[kernelLine]{
		doc.Cell("#", func(t *doc.Text, l *kernelLine) {
			if !l.below {
				writeKernel(t, l.index)
				markFault(t, v.marks.kernels[l.index])
			}
		}),
		doc.Figure("offset", func(t *doc.Text, l *kernelLine) {
			if !l.below {
				t.Offset(fn.RecordStart(l.kernel))
			}
		}),
		doc.Cell("location", func(t *doc.Text, l *kernelLine) {
			if !l.below && locationColumn {
				writeLocation(t, v.file, l.kernel.Location(), v.options.Full)
			}
		}),
		doc.Figure("stream", func(t *doc.Text, l *kernelLine) { l.writeField(t, l.kernel.Stream) }),
		doc.Figure("args", func(t *doc.Text, l *kernelLine) { l.writeField(t, l.kernel.NumOperands) }),
	}
	if v.options.Width == 0 && len(v.graph.Nodes) > 0 {
		columns = append(columns, doc.Cell("node", func(t *doc.Text, l *kernelLine) {
			if node := v.graph.Node(l.index); node != nil {
				writeLabel(t, node.Label)
			}
		}))
	}
	return append(columns, doc.Cell("results = kernel(operands) {attributes}", v.writeLine)).Table(lines)
}

func (l *kernelLine) writeField(t *doc.Text, n uint32) {
	if !l.below {
		t.Int(doc.Plain, int(n))
	}
}

func (v *functionView) wholeKernel(line *kernelLine, i int) {
	k := &v.fn.Kernels[i]
	*line = kernelLine{k, lineContents{index: bef.KernelIndex(i), to: int32(k.Attributes().Len())}}
}

// spread lays the kernels out with as many details on each line as fit. A column
// for locations is not worth breaking a call or a value for: then it returns nil.
func (v *functionView) spread(locationColumn bool) *lineList {
	lines, width := new(lineList), v.kernelWidth()
	if locationColumn {
		width -= locationWidth
	}
	var scratch doc.Text
	excess := func(line kernelLine) int {
		scratch.Reset()
		v.writeLine(&scratch, &line)
		return len(scratch.Buf) - width
	}
	for i := range v.fn.Kernels {
		var line kernelLine
		v.wholeKernel(&line, i)
		node := v.graph.Node(line.index)
		if !locationColumn && v.showsLocation(line.kernel, node) {
			line.to++
		}
		details := line.to
		if excess(line) > 0 {
			line.to = 0
			if locationColumn && excess(line) > 0 {
				return nil
			}
		}
		lines.add(line)
		if node != nil && node.Name != "" {
			if locationColumn {
				return nil
			}
			lines.add(kernelLine{lineContents: lineContents{index: line.index, below: true, node: true}})
		}
		for line.to < details {
			line.from, line.to, line.below = line.to, line.to+1, true
			if over := excess(line); over > 0 {
				if locationColumn {
					return nil
				}
				v.breakValue(lines, line, over)
				continue
			}
			for longer := line; longer.to < details; line = longer {
				longer.to++
				if excess(longer) > 0 {
					break
				}
			}
			lines.add(line)
		}
	}
	return lines
}

// showsLocation is false if the location would only repeat the name of the node.
func (v *functionView) showsLocation(k *bef.Kernel, node *tensorflow.Node) bool {
	if node == nil || node.Name == "" || v.options.Full {
		return hasSource(v.file, k.Location())
	}
	_, found := v.file.FirstLine(k.Location(), math.MaxInt)
	return found
}

func (v *functionView) kernelWidth() int { return min(v.options.Width, maxDumpWidth) - besideKernel }

// breakValue adds the lines of one detail that is over the width, broken
// after commas: best between the pairs that TensorFlow's op attributes are.
func (v *functionView) breakValue(lines *lineList, line kernelLine, over int) {
	var value []byte
	if offsets := line.kernel.Attributes(); int(line.from) < offsets.Len() {
		if index, ok := v.file.AttributeIndex(offsets.At(int(line.from))); ok {
			value = v.values.kept[index]
		}
	}
	at := 0
	for room := len(value) - over; room > 0 && at+room < len(value); room = v.kernelWidth() - len(partIndent) {
		comma := bytes.LastIndex(value[at:at+room], []byte("], ")) + 1
		if comma == 0 {
			comma = bytes.LastIndex(value[at:at+room], []byte(", "))
		}
		if comma < 0 {
			break // the renderer wraps the rest
		}
		line.part = bef.Span{Start: at, End: at + comma + 1}
		lines.add(line)
		at = line.part.End + 1
	}
	line.part = bef.Span{Start: at, End: len(value)}
	lines.add(line)
}
