package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A choice is the value of a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

// choiceFlag adds a flag that takes one of words, and completes them. The first is the default;
// it may be "" for a flag that is off unless given.
func choiceFlag(cmd *cobra.Command, name, usage string, words ...string) *string {
	return addChoice(cmd, cmd.Flags(), name, usage, words...)
}

func addChoice(cmd *cobra.Command, flags *pflag.FlagSet, name, usage string, words ...string) *string {
	c := &choice{value: words[0], words: words}
	if c.value == "" {
		c.words = words[1:]
	}
	flags.Var(c, name, usage)
	complete(cmd, name, c.words...)
	return &c.value
}

// complete has the shell offer words for the value of a flag, and no files.
func complete(cmd *cobra.Command, flag string, words ...string) {
	// Registration fails only for a flag that is unknown or already has a completion.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.words, "|") }

func (c *choice) Set(word string) error {
	word = strings.ToLower(word)
	if !slices.Contains(c.words, word) {
		return errors.New("choose from " + strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}
