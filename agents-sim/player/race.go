package player

import (
	"errors"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/racer"
)

// race returns 1 if the racer wins, and 0 if not. It fails with ENODATA if the race never took place.
func (c *compiler) race(w words) behaviour {
	c.keyword(w[2], "by")
	tries, err := strconv.Atoi(c.literal(w[0]))
	race := racer.Race{Tries: tries, Call: c.literal(w[1]), By: c.literal(w[3]), Allowed: c.literal(w[4]), Refused: c.literal(w[5]), FirstWin: true}
	if err := errors.Join(err, race.Check()); err != nil {
		c.fail("%w", err)
	}
	if c.inFork {
		c.fail("a fork cannot start the thread that a race needs")
	}
	return func(*actor) Outcome {
		score, err := race.Run()
		if errno, failed := errors.AsType[syscall.Errno](err); failed {
			return Outcome{Errno: errno}
		}
		if !score.Contested() {
			return Outcome{Errno: unix.ENODATA}
		}
		return Outcome{Value: int64(score.Won)}
	}
}
