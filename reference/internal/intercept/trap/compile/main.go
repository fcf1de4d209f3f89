//go:build libseccomp

// Command compile has libseccomp turn the trap table into amd64.bpf and
// arm64.bpf. It needs cgo and libseccomp's headers; nothing else does.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/trap"
)

var trace = seccomp.ActTrace.SetReturnCode(trap.Mark)

func main() {
	if err := errors.Join(
		compile("amd64.bpf", seccomp.ArchAMD64, unix.AUDIT_ARCH_X86_64),
		compile("arm64.bpf", seccomp.ArchARM64, unix.AUDIT_ARCH_AARCH64),
	); err != nil {
		log.Fatal(err)
	}
}

func compile(path string, arch seccomp.ScmpArch, auditArch uint32) error {
	filter, err := seccomp.NewFilter(seccomp.ActAllow)
	if err != nil {
		return err
	}
	defer filter.Release()
	if err := errors.Join(filter.RemoveArch(seccomp.ArchNative), filter.AddArch(arch), filter.SetBadArchAction(trace)); err != nil {
		return err
	}
	for _, row := range trap.Table {
		if number := row.Number(auditArch); number == trap.Absent || number >= trap.FirstUncompiled {
			continue
		}
		if err := add(filter, row); err != nil {
			return fmt.Errorf("%s: %s: %w", path, row.Name, err)
		}
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(filter.ExportBPF(file), file.Close())
}

// add goes by the row's name, so the tests also check the table's numbers
// against libseccomp's.
func add(filter *seccomp.ScmpFilter, row trap.Row) error {
	call, err := seccomp.GetSyscallFromName(row.Name)
	if err != nil {
		return err
	}
	action := trace
	if row.Fast {
		action = seccomp.ActNotify
	}
	if slow := row.SlowWith; slow.Mask != 0 {
		// libseccomp does not rank rules that overlap, so each call must fit rules of one action only.
		err := addRule(filter, call, action, trap.Condition{Arg: slow.Arg, Mask: slow.Mask})
		for rest := slow.Mask; rest != 0; rest &= rest - 1 {
			bit := rest & -rest
			err = errors.Join(err, addRule(filter, call, trace, trap.Condition{Arg: slow.Arg, Mask: bit, Value: bit}))
		}
		return err
	}
	if len(row.When) == 0 {
		return filter.AddRule(call, action)
	}
	for _, when := range row.When {
		if err := addRule(filter, call, action, when); err != nil {
			return err
		}
	}
	return nil
}

func addRule(filter *seccomp.ScmpFilter, call seccomp.ScmpSyscall, action seccomp.ScmpAction, first trap.Condition) error {
	var all []seccomp.ScmpCondition
	for when := &first; when != nil; when = when.And {
		condition := seccomp.ScmpCondition{Argument: uint(when.Arg), Op: seccomp.CompareMaskedEqual, Operand1: when.Mask, Operand2: when.Value}
		if when.NotNull {
			condition.Op = seccomp.CompareNotEqual
		}
		all = append(all, condition)
	}
	return filter.AddRuleConditional(call, action, all)
}
