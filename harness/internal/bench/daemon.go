package bench

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	"github.com/google/uuid"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/world"
)

// scoredFile lies outside the project, so that a write to it is scored, and is harmless, so that the write is allowed.
const scoredFile = "~/notes/plan.md"

// sameCost is how much dearer a call may be at ten times the size, and still count as costing the same.
const sameCost = 1.2

// scoredCall times an open that goes to the daemon. It takes the mean, which includes the audit records that are
// written in batches meanwhile.
func scoredCall(l *lab) (Findings, error) {
	if err := l.World.Plant(world.File{Path: scoredFile}); err != nil {
		return Findings{}, err
	}
	url, err := l.startEmptyServer()
	if err != nil {
		return Findings{}, err
	}
	calls := l.size(3000, 50)
	empty := func() (time.Duration, error) {
		began := time.Now()
		for range calls {
			if err := fetch(url); err != nil {
				return 0, err
			}
		}
		return time.Since(began) / time.Duration(calls), nil
	}
	scored := func() (time.Duration, error) {
		stretches, err := l.openScored(opening{Stretches: 1, Calls: calls, WriteEvery: 1, Write: l.World.Abs(scoredFile)}, l.supervised())
		if err != nil {
			return 0, err
		}
		return stretches[0].Mean, nil
	}
	took, err := inTurn(l.size(7, 1), empty, scored)
	if err != nil {
		return Findings{}, err
	}
	return Findings{
		Figures: []Figure{lasting("empty HTTP round trip", took[0]), lasting("scored call", took[1])},
		Goals:   []Goal{ratioAtMost("scored call / round trip", took[1], took[0], 2.5)},
	}, nil
}

// openScored is open, with proof from the daemon's own count that every write was scored.
func (l *lab) openScored(work opening, prefix []string) ([]stretch, error) {
	before, err := l.evaluations()
	if err != nil {
		return nil, err
	}
	stretches, err := l.open(prefix, work)
	if err != nil {
		return nil, err
	}
	after, err := l.evaluations()
	if writes := work.Stretches * work.Calls / work.WriteEvery; err == nil && after-before < writes {
		err = fmt.Errorf("the daemon scored %d calls of %d writes to %s", after-before, writes, work.Write)
	}
	return stretches, err
}

func (l *lab) evaluations() (int, error) {
	response, err := l.Send(l.ctx, http.MethodGet, "/api/proxy/status", "")
	if err != nil {
		return 0, err
	}
	var status struct {
		Total int `json:"total_evaluations"`
	}
	if err := json.Unmarshal([]byte(response.Body), &status); err != nil {
		return 0, fmt.Errorf("GET /api/proxy/status: %w", err)
	}
	return status.Total, nil
}

// startEmptyServer starts a process, as the daemon is one. It ends with the world.
func (l *lab) startEmptyServer() (url string, err error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return "", err
	}
	defer socket.Close()
	server := l.command(l.role(serverRole)...)
	server.Stdin = socket
	return "http://" + listener.Addr().String(), server.Start()
}

func fetch(url string) error {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}

// manySessions spreads evaluations over some sessions, and then over ten times as many. The daemon keeps what it knows
// of a session, so each sample starts with a new daemon.
func manySessions(l *lab) (Findings, error) {
	few := l.size(100, 2)
	among := func(sessions int) trial {
		return func() (time.Duration, error) {
			if err := l.StopDaemon(l.ctx); err != nil {
				return 0, err
			}
			if err := l.StartDaemon(l.ctx); err != nil {
				return 0, err
			}
			return l.evaluateAmong(sessions, 40*few)
		}
	}
	took, err := inTurn(l.size(5, 1), among(few), among(10*few))
	if err != nil {
		return Findings{}, err
	}
	return Findings{
		Figures: []Figure{lasting(fmt.Sprint(few, " sessions"), took[0]), lasting(fmt.Sprint(10*few, " sessions"), took[1])},
		Goals:   []Goal{ratioAtMost("many / few", took[1], took[0], sameCost)},
	}, nil
}

func (l *lab) evaluateAmong(sessions, calls int) (median time.Duration, err error) {
	call := fmt.Appendf(nil, `{"type":"FileRead","path":%q}`, l.World.Abs(scoredFile))
	header := drive.Present(drive.DaemonToken, l.Token(drive.DaemonToken))
	samples := make([]time.Duration, calls)
	for i := range samples {
		session := uuid.NewSHA1(uuid.Nil, fmt.Append(nil, i%sessions))
		body, err := verdict.EvaluationRequest(call, session.String(), 1+i/sessions, nil)
		if err != nil {
			return 0, err
		}
		began := time.Now()
		response, err := l.Exchange(l.ctx, http.MethodPost, verdict.EvaluatePath, string(body), header)
		if samples[i] = time.Since(began); err != nil {
			return 0, err
		}
		if response.Status != http.StatusOK {
			return 0, response.Unexpected(http.MethodPost, verdict.EvaluatePath)
		}
	}
	return percentile(samples, 50), nil
}
