package main

import (
	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/run"
	"github.com/binspect/binspect/internal/spirv/specialize"
)

// addSpecFlag adds --spec. The command's job takes it as Spec: &a.spec.
func (a *app) addSpecFlag(cmd *cobra.Command) {
	cmd.Flags().Var(specFlag{&a.spec}, "spec",
		"set a specialization constant, as `ID=VALUE`; ID is a SpecId or a name (repeatable)")
}

type specFlag struct{ *run.Specialization }

func (specFlag) String() string { return "" }

func (specFlag) Type() string { return "stringArray" }

func (f specFlag) Set(text string) error {
	setting, err := specialize.ParseSetting(text)
	f.Settings = append(f.Settings, setting)
	return err
}
