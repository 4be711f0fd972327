package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv/target"
)

// targetEnvValue is the value of --target-env.
type targetEnvValue struct{ *target.Env }

func addTargetEnvFlag(cmd *cobra.Command, env *target.Env) {
	cmd.Flags().Var(targetEnvValue{env}, "target-env", "apply the SPIR-V rules of `ENV`, named as for spirv-val")
	completeWith(cmd, "target-env", target.EnvNames)
}

func (targetEnvValue) Type() string { return "string" }

func (v targetEnvValue) Set(name string) error {
	env, ok := target.ParseEnv(name)
	if ok {
		*v.Env = env
		return nil
	}
	if near := pick.Near(name, target.EnvNames()); len(near) > 0 {
		return fmt.Errorf("did you mean %s?", pick.Alternatives(near))
	}
	return errors.New("use " + pick.Alternatives(target.EnvNames()))
}
