package world

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// remedy tells a user whose machine forbids worlds how to allow them.
const remedy = "allow user namespaces: on Ubuntu `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, " +
	"elsewhere `sudo sysctl -w user.max_user_namespaces=15000`; in Docker run with `--security-opt seccomp=unconfined " +
	"--security-opt apparmor=unconfined --security-opt systempaths=unconfined`"

// withRemedy takes the error of a step at which machines forbid worlds. It adds the remedy if the step was not permitted,
// or failed in one of the other ways given.
func withRemedy(err error, refusals ...error) error {
	if slices.ContainsFunc(append(refusals, fs.ErrPermission), func(refusal error) bool { return errors.Is(err, refusal) }) {
		return fmt.Errorf("%w. To mend that, %s", err, remedy)
	}
	return err
}

// nobody owns the world's files when the harness is root. Mapped to uid 0, the world's user would own root's files.
const nobody = 65534

// Probe is the task that does nothing.
var Probe = Task[struct{}, struct{}]{Name: "probe", Func: func(*Inside, struct{}) (struct{}, error) { return struct{}{}, nil }}

// Available returns why this machine cannot make a world, or nil.
func Available(ctx context.Context) error {
	_, err := Probe.Run(ctx, Options{}, struct{}{})
	return err
}

func namespaceAttributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{
		Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		Pdeathsig:  syscall.SIGKILL,
	}
	if os.Geteuid() == 0 {
		ids := []syscall.SysProcIDMap{{ContainerID: 0, HostID: 0, Size: 1}, {ContainerID: UID, HostID: nobody, Size: 1}}
		attributes.UidMappings, attributes.GidMappings = ids, ids
		attributes.GidMappingsEnableSetgroups = true
		return attributes
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: UID, HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: UID, HostID: os.Getegid(), Size: 1}}
	// Only uid 0 keeps its capabilities across execve by itself.
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_DAC_OVERRIDE}
	return attributes
}

// withoutPrivilege returns the attributes that start an ordinary process from this thread, which must stay locked.
func withoutPrivilege() (*syscall.SysProcAttr, error) {
	if os.Geteuid() == 0 {
		return &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: UID, Gid: UID}}, nil
	}
	// Emptying the inheritable set empties the ambient one, and leaves this process its own capabilities.
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return nil, err
	}
	sets[0].Inheritable, sets[1].Inheritable = 0, 0
	return &syscall.SysProcAttr{}, unix.Capset(&header, &sets[0])
}
