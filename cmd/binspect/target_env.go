package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv/flow"
)

// targetEnvValue is the value of --target-env.
type targetEnvValue struct{ *flow.TargetEnv }

func addTargetEnvFlag(cmd *cobra.Command, env *flow.TargetEnv) {
	cmd.Flags().Var(targetEnvValue{env}, "target-env", "apply the SPIR-V rules of `ENV`, named as for spirv-val")
	completeWith(cmd, "target-env", flow.TargetEnvNames)
}

func (targetEnvValue) Type() string { return "string" }

func (v targetEnvValue) Set(name string) error {
	env, ok := flow.ParseTargetEnv(name)
	if ok {
		*v.TargetEnv = env
		return nil
	}
	if near := pick.Near(name, flow.TargetEnvNames()); len(near) > 0 {
		return fmt.Errorf("did you mean %s?", pick.Alternatives(near))
	}
	return errors.New("use " + pick.Alternatives(flow.TargetEnvNames()))
}
