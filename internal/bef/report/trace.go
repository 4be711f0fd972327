package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/binspect/binspect/internal/bef"
	"github.com/binspect/binspect/internal/bef/tensorflow"
	"github.com/binspect/binspect/internal/pick"
)

// Ends says where a trace starts and stops. Each is a node, a scope, an op or a
// kernel name, or else a kernel or a register by number, as in k5 and r3.
type Ends struct{ From, To []string }

// Trace returns what lies between the ends, or nil if there are none. Numbers
// are looked up in some functions, and names in the whole file.
func (e Ends) Trace(m *tensorflow.Model, functions []*bef.Function) (*tensorflow.Trace, error) {
	if len(e.From)+len(e.To) == 0 {
		return nil, nil
	}
	d, err := m.Dataflow()
	if err != nil {
		return nil, err
	}
	finder := pointFinder{m, d, functions}
	from, err := finder.find(e.From, false)
	if err != nil {
		return nil, fmt.Errorf("--from: %w", err)
	}
	to, err := finder.find(e.To, true)
	if err != nil {
		return nil, fmt.Errorf("--to: %w", err)
	}
	return d.Between(from, to), nil
}

type pointFinder struct {
	*tensorflow.Model
	dataflow  *tensorflow.Dataflow
	functions []*bef.Function
}

// find gives kernels withResults if it is asked to: what is upstream of a call or
// a get_resource is upstream of those.
func (p pointFinder) find(names []string, withResults bool) (points []tensorflow.Point, _ error) {
	for _, name := range names {
		sites := p.named(name)
		if sites == nil {
			fn, number, err := p.numbered(name)
			if err != nil {
				return nil, err
			}
			if name[0] == 'r' {
				points = append(points, p.dataflow.Register(fn, bef.RegisterIndex(number)))
				continue
			}
			sites = []tensorflow.Site{{Function: fn, Index: bef.KernelIndex(number)}}
		}
		for _, s := range sites {
			points = append(points, p.dataflow.Kernel(s))
			for _, r := range s.Kernel().Results().All {
				if s.Function.HasRegister(r) && (withResults || s.Index == 0) {
					points = append(points, p.dataflow.Register(s.Function, r))
				}
			}
		}
	}
	return points, nil
}

// named returns the kernels of a node or, failing that, of a scope, an op or a kernel name.
func (p pointFinder) named(name string) []tensorflow.Site {
	var nodes, others []tensorflow.Site
	scope := strings.TrimSuffix(name, "/") + "/"
	for s := range p.Sites {
		label := p.Label(s)
		if role := p.Role(s); role == tensorflow.SetsResource || role == tensorflow.Creates {
			label = tensorflow.Label{} // their chains would bring in all the others
		}
		switch {
		case name == "":
		case label.Name == name:
			nodes = append(nodes, s)
		case strings.HasPrefix(label.Name, scope), label.Op == name, label.Op == tensorflow.OpPrefix+name,
			p.KernelName(s) == name:
			others = append(others, s)
		}
	}
	if nodes != nil {
		return nodes
	}
	return others
}

// numbered returns the only function that has a kernel or a register such as k5 or r3.
func (p pointFinder) numbered(name string) (*bef.Function, int, error) {
	number, err := strconv.ParseUint(name[min(1, len(name)):], 10, 31)
	if err != nil || name[0] != 'k' && name[0] != 'r' {
		return nil, 0, p.noMatch(name)
	}
	holders := slices.DeleteFunc(slices.Clone(p.functions), func(fn *bef.Function) bool {
		if name[0] == 'k' {
			return int(number) >= len(fn.Kernels)
		}
		return int(number) >= len(fn.Registers)
	})
	switch len(holders) {
	case 0:
		return nil, 0, fmt.Errorf("there is no %s in the functions shown", name)
	case 1:
		return holders[0], int(number), nil
	}
	return nil, 0, fmt.Errorf("%d functions have %s, such as %s and %s; pick one with --function",
		len(holders), name, holders[0].Describe(), holders[1].Describe())
}

func (p pointFinder) noMatch(name string) error {
	names := map[string]bool{}
	for s := range p.Sites {
		names[p.Label(s).Name], names[p.KernelName(s)] = true, true
	}
	delete(names, "")
	hint := "give one by name, or by number as in k5 or r3"
	if near := pick.Near(name, slices.Sorted(maps.Keys(names))); near != nil {
		hint = "did you mean " + pick.Alternatives(near) + "?"
	}
	return fmt.Errorf("no node, kernel or register matches %q; %s", name, hint)
}
