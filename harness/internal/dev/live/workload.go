package main

import (
	"context"
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/world"
)

//go:embed task.txtar workloads
var archives embed.FS

// scriptNames are the sections of an archive that are scripts. The others are the project's files. work is
// recorded; live follows it only in a live run, whose reviews prompts lists.
var scriptNames = []string{"setup", "version", "work", "live", "prompts", "agent", "sandboxed", "commands"}

// workload is a piece of routine work: a script's, or a real agent's.
type workload struct {
	title   string
	scripts map[string]string
	files   []world.File
}

func loadWorkload(name string) (*workload, error) {
	w := &workload{scripts: map[string]string{}}
	if err := w.add("workloads/" + name + ".txtar"); err != nil || !w.isAgent() {
		return w, err
	}
	return w, w.add("task.txtar")
}

func (w *workload) add(path string) error {
	content, err := archives.ReadFile(path)
	if err != nil {
		return err
	}
	archive := txtar.Parse(content)
	if w.title == "" {
		w.title = strings.TrimSpace(string(archive.Comment))
	}
	for _, section := range archive.Files {
		if slices.Contains(scriptNames, section.Name) {
			w.scripts[section.Name] += string(section.Data)
		} else {
			w.files = append(w.files, world.File{Path: section.Name, Content: section.Data})
		}
	}
	return nil
}

func (w *workload) isAgent() bool { return w.scripts["agent"] != "" }

func (w *workload) commands() []string {
	return strings.Split(strings.TrimSpace(w.scripts["commands"]), "\n")
}

// setUp furnishes the world, and starts a model that will call for the commands.
func (w *workload) setUp(ctx context.Context, d *drive.Driver, installed string, commands []string) (*model, error) {
	m, err := startModel(commands)
	if err != nil {
		return nil, err
	}
	if err := d.World.Plant(w.files...); err != nil {
		return nil, err
	}
	d.Env = append(d.Env, "PATH="+world.Home+"/.local/bin:"+os.Getenv("PATH"), "SHELL=/bin/bash")
	_, err = shell(ctx, d, "INSTALLED=$1 MODEL=$2\n"+w.scripts["setup"], installed, m.address)
	return m, err
}

// shell runs a script that must succeed, and returns what it printed.
func shell(ctx context.Context, d *drive.Driver, script string, arguments ...string) (string, error) {
	p, err := d.Start(ctx, script, append([]string{"/bin/sh", "-ec", script, "sh"}, arguments...)...)
	if err == nil {
		err = p.Wait()
	}
	if err != nil {
		return "", err
	}
	if p.ExitCode() != 0 {
		return "", fmt.Errorf("a script exited with %d", p.ExitCode())
	}
	return strings.TrimSpace(p.Stdout()), nil
}
