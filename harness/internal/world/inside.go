package world

import (
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// Inside is a task's view of its world. The task starts in Project, with the world's environment as its own.
type Inside struct {
	// Root is empty in a real world. In a scratch folder, it is the prefix of Home and Project.
	Root          string
	Home, Project string
	Port          int
	// Harness is the path of this program.
	Harness string

	mutex    sync.Mutex // keeps a request and its answer together
	requests *gob.Encoder
	answers  *gob.Decoder
}

// request is something that only PID 1 can do. It travels as gob, which keeps paths that are not UTF-8.
type request struct {
	Plant   []File
	Disk    string
	DiskKiB int
	Address netip.Addr
}

func newInside(p plan, service io.ReadWriter) *Inside {
	inside := &Inside{
		Root: p.Root, Home: p.Root + Home, Project: p.Root + Project, Port: p.Port,
		Harness:  harnessDir + "/grith-conform",
		requests: gob.NewEncoder(service), answers: gob.NewDecoder(service),
	}
	if p.Scratch {
		inside.Harness = fmt.Sprintf("/proc/%d/exe", os.Getpid())
	}
	return inside
}

// Isolated tells a real world from a scratch folder.
func (in *Inside) Isolated() bool { return in.Root == "" }

// Abs resolves a path that is absolute, starts with "~", or is relative to the project.
func (in *Inside) Abs(path string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(in.Home, path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(in.Project, path)
}

// Plant makes files, folders and links anywhere in the world, owned by its user. Paths are resolved by Abs.
func (in *Inside) Plant(files ...File) error {
	var privileged []File
	for _, file := range files {
		file.Path = in.Abs(file.Path)
		if !strings.HasPrefix(file.Path+"/", in.Home+"/") {
			privileged = append(privileged, file)
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(file.Path), 0o755), create(file)); err != nil {
			return err
		}
	}
	if len(privileged) == 0 {
		return nil
	}
	return in.ask(request{Plant: privileged})
}

// MountDisk puts an empty file system of the given size at path.
func (in *Inside) MountDisk(path string, kibibytes int) error {
	return in.ask(request{Disk: in.Abs(path), DiskKiB: kibibytes})
}

// AddAddress makes an IPv4 address one of the world's own.
func (in *Inside) AddAddress(address netip.Addr) error {
	return in.ask(request{Address: address})
}

func (in *Inside) ask(r request) error {
	if !in.Isolated() {
		return ErrNeedsWorld
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if err := in.requests.Encode(r); err != nil {
		return err
	}
	var problem string
	if err := in.answers.Decode(&problem); err != nil || problem == "" {
		return err
	}
	return errors.New(problem)
}

func serveRequests(service io.ReadWriter) {
	requests, answers := gob.NewDecoder(service), gob.NewEncoder(service)
	for {
		var r request
		if requests.Decode(&r) != nil {
			return
		}
		problem := ""
		if err := r.carryOut(); err != nil {
			problem = err.Error()
		}
		if answers.Encode(problem) != nil {
			return
		}
	}
}

func (r request) carryOut() error {
	switch {
	case r.Disk != "":
		return mountDisk(r.Disk, r.DiskKiB)
	case r.Address.IsValid():
		return addAddress(r.Address)
	}
	for _, file := range r.Plant {
		if err := plant(file); err != nil {
			return err
		}
	}
	return nil
}
