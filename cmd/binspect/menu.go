package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
)

// The commands below binspect, binspect bef and binspect spirv. Each command's
// file adds it to one of them, so a new command changes no other file.
var rootMenu, befMenu, spirvMenu menu

// A menu is the commands below one other.
type menu []menuEntry

type menuEntry struct {
	place int
	build func(*app) *cobra.Command
}

// add adds a command. Help lists commands by place, the lowest first. Places go
// in tens, which leaves room between them.
func (m *menu) add(place int, build func(*app) *cobra.Command) {
	*m = append(*m, menuEntry{place, build})
}

// commands builds the commands, in order.
func (m *menu) commands(a *app) []*cobra.Command {
	byPlace := func(x, y menuEntry) int { return cmp.Compare(x.place, y.place) }
	var commands []*cobra.Command
	for _, entry := range slices.SortedStableFunc(slices.Values(*m), byPlace) {
		commands = append(commands, entry.build(a))
	}
	return commands
}
