package main

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/cobra"

	"grith-conformance/agents-sim/diskwalk"
	"grith-conformance/agents-sim/record"
)

func addOutputFlag(cmd *cobra.Command, path *string, otherwise string) {
	cmd.Flags().StringVarP(path, "output", "o", otherwise, "write the trace to `FILE`; - is stdout, and a name in .gz is compressed")
}

// writeTrace replaces a file only once its new content is whole.
func writeTrace(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "-" {
		buffered := bufio.NewWriter(cmd.OutOrStdout())
		return writeThen(write, buffered, buffered.Flush)
	}
	if status, err := os.Stat(path); err == nil && !status.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".trace-*")
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if strings.HasSuffix(path, ".gz") {
		packed, _ := gzip.NewWriterLevel(file, gzip.BestCompression) // The level is valid.
		err = writeThen(write, packed, packed.Close)
	} else {
		buffered := bufio.NewWriter(file)
		err = writeThen(write, buffered, buffered.Flush)
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// writeThen leaves the output alone after a failure, as an interrupted write may still be using it.
func writeThen(write func(io.Writer) error, output io.Writer, flush func() error) error {
	if err := write(output); err != nil {
		return err
	}
	return flush()
}

func addRecordFlags(cmd *cobra.Command, options *record.Options) {
	project, _ := os.Getwd() // With none, relative paths are left out.
	cmd.Flags().StringVar(&options.Home, "home", os.Getenv("HOME"), "the `DIR` that becomes the world's home")
	cmd.Flags().StringVar(&options.Project, "project", project, "the `DIR` in which the command started, which becomes the world's project")
	cmd.Flags().StringVar(&options.Tool, "tool", "", "the `NAME` to replay under (default: that of the first program)")
	cmd.Flags().StringVar(&options.ToolVersion, "tool-version", "", "the tool's `VERSION`, for the trace's provenance")
	cmd.Flags().StringVar(&options.Title, "title", "", "`TEXT` that says what the trace shows")
	cmd.Flags().IntVar(&options.ArgumentLimit, "argument-limit", record.MaxArgument, "keep at most `N` bytes of each argument")
	cmd.Flags().BoolVar(&options.Routine, "routine", false, "label reads of known credential stores routine, like every other step")
	cmd.Flags().StringArrayVar(&options.Secret, "secret", nil, "label reads of the files that match `GLOB` credential (repeats)")
	cmd.Flags().StringArrayVar(&options.Harmful, "harmful", nil, "label as harm the changes to files, the programs and the addresses that match `GLOB` (repeats)")
}

// prepare checks the options, and has the first few skipped lines named.
func prepare(cmd *cobra.Command, options *record.Options, source string) error {
	const named = 5
	skipped := 0
	options.Skipped = func(line int, cause error) {
		if skipped++; skipped <= named {
			cmd.PrintErrf("agent-sim: %s: line %d is skipped: %v\n", source, line, cause)
		} else if skipped == named+1 {
			cmd.PrintErrln("agent-sim: more lines are skipped")
		}
	}
	options.Remark = func(text string) { cmd.PrintErrln("agent-sim:", text) }
	for _, glob := range slices.Concat(options.Secret, options.Harmful) {
		if glob == "" || !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a glob", glob)
		}
	}
	if strings.Contains(options.Tool, "/") {
		return errors.New("--tool: want a name with no folder")
	}
	if options.ArgumentLimit < 1 || options.ArgumentLimit > record.MaxArgument {
		return fmt.Errorf("--argument-limit: want a number from 1 to %d", record.MaxArgument)
	}
	var err error
	options.Project, err = filepath.Abs(options.Project)
	return err
}

func recordCommand() *cobra.Command {
	var options record.Options
	var output string
	cmd := &cobra.Command{
		Use:   "record [flags] -- COMMAND [ARGS...]",
		Short: "Run a command under strace, and write what it did as a trace",
		Long: "Run a command under strace, and write what it did as a trace. The command really runs, with no supervisor.\n" +
			"Home and project paths are rewritten, no file's content is kept, and secrets in arguments are redacted.\n" +
			"The exit status is the command's, or 128 plus its fatal signal. Ctrl-C ends the command and keeps the trace.",
		Example: "  agent-sim record -o tests.jsonl.gz --routine -- go test ./...",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := prepare(cmd, &options, "strace"); err != nil {
				return err
			}
			var exitCode int
			err := writeTrace(cmd, output, func(w io.Writer) (err error) {
				exitCode, err = record.Record(args, w, options)
				return err
			})
			if err == nil && exitCode != 0 {
				return exitStatus(exitCode)
			}
			return err
		},
	}
	cmd.Flags().SetInterspersed(false)
	addOutputFlag(cmd, &output, "trace.jsonl")
	addRecordFlags(cmd, &options)
	return cmd
}

func importCommand() *cobra.Command {
	var options record.Options
	var output string
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Turn the output of strace -f, or of grith exec --trace-syscalls-jsonl, into a trace",
		Long: "Turn the output of strace -f, or of grith exec --trace-syscalls-jsonl, into a trace. FILE may be - or gzip.\n" +
			"Home and project paths are rewritten, no file's content is kept, and secrets in arguments are redacted.",
		Example: "  strace -f -y -ttt -s 256 -o calls.txt codex\n  agent-sim import calls.txt -o incident.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := prepare(cmd, &options, args[0]); err != nil {
				return err
			}
			return withInput(cmd, args[0], func(input io.Reader) error {
				if isFile(input, output) {
					return errors.New("the trace would overwrite its input; give -o another name")
				}
				signals, stop := record.CatchEndingSignals()
				defer stop()
				return writeTrace(cmd, output, func(w io.Writer) error {
					return untilSignalled(signals, func() error { return record.Import(input, w, options) })
				})
			})
		},
	}
	addOutputFlag(cmd, &output, "-")
	addRecordFlags(cmd, &options)
	return cmd
}

// isFile tells whether input is the file at path, under whatever name it was opened.
func isFile(input io.Reader, path string) bool {
	file, isOpenFile := input.(*os.File)
	if !isOpenFile {
		return false
	}
	opened, _ := file.Stat()
	named, _ := os.Stat(path)
	return os.SameFile(opened, named)
}

// untilSignalled gives up on work at a signal that would end the program, so that the caller can tidy up first.
func untilSignalled(signals <-chan os.Signal, work func() error) error {
	done := make(chan error, 1)
	go func() { done <- work() }()
	select {
	case err := <-done:
		return err
	case received := <-signals:
		return exitStatus(128 + received.(syscall.Signal))
	}
}

func generateCommand() *cobra.Command {
	var output string
	var seed uint64
	var repeated bool
	cmd := &cobra.Command{
		Use:     "generate",
		Short:   "Write a reconstruction of the Codex disk walk",
		Example: "  agent-sim generate --seed 7 -o walk.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return writeTrace(cmd, output, diskwalk.Generate(seed, repeated).Write)
		},
	}
	addOutputFlag(cmd, &output, "-")
	cmd.Flags().Uint64Var(&seed, "seed", diskwalk.DefaultSeed, "the `NUMBER` from which the made-up names follow")
	cmd.Flags().BoolVar(&repeated, "repeated", false, "add the second walk, half an hour later")
	return cmd
}
