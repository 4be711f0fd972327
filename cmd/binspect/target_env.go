package main

import (
	"errors"
	"flag"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/binspect/binspect/internal/pick"
	"github.com/binspect/binspect/internal/spirv/target"
)

// targetEnvValue is the value of --target-env.
type targetEnvValue struct{ *target.Env }

func addTargetEnvFlag(cmd *cobra.Command, env *target.Env) {
	cmd.Flags().Var(targetEnvValue{env}, "target-env", "apply the SPIR-V rules of `ENV`, such as vulkan1.3")
	completeWith(cmd, "target-env", target.EnvNames)
}

// addValidatorFlags adds --target-env, and spirv-val's flags for features and limits.
func addValidatorFlags(cmd *cobra.Command, options *target.Options) {
	addTargetEnvFlag(cmd, &options.Env)
	options.Flags().VisitAll(func(f *flag.Flag) {
		cmd.Flags().AddGoFlag(f)
		listUnder(validatorFlags, cmd.Flags().Lookup(f.Name))
	})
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
