package sessions

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

const (
	launchTimeout = 10 * time.Second
	// maxFailureBytes is how much of a supervisor's stderr is kept to explain a failed start.
	maxFailureBytes = 2 << 10
)

type createRequest struct {
	ToolName          string   `json:"tool_name"`
	RootPID           uint32   `json:"root_pid"`
	Command           []string `json:"command"`
	StartInterception bool     `json:"start_interception"`
}

type created struct {
	ID                  uuid.UUID `json:"id"`
	ToolName            string    `json:"tool_name"`
	RootPID             int       `json:"root_pid"`
	InterceptionStarted bool      `json:"interception_started"`
}

// launch is a supervisor that the daemon started for the dashboard.
type launch struct {
	toolName string
	admitted chan wire.Snapshot
}

func (s *Service) create(w http.ResponseWriter, r *http.Request) {
	request := createRequest{StartInterception: true}
	if !api.Decode(w, r, &request) {
		return
	}
	if strings.TrimSpace(request.ToolName) == "" {
		api.Error(w, http.StatusBadRequest, "INVALID_REQUEST", "tool_name must not be empty")
		return
	}
	if request.StartInterception && request.RootPID == 0 && len(request.Command) == 0 {
		api.Error(w, http.StatusBadRequest, "INVALID_REQUEST", "interception needs a root_pid or a command")
		return
	}
	snapshot := wire.Snapshot{ID: uuid.New(), ToolName: request.ToolName, RootPID: int(request.RootPID), ListedOnly: true}
	refused := s.admit(func() error {
		if !request.StartInterception {
			return s.Registry.Admit(uuid.Nil, snapshot)
		}
		// Only a look: the supervisor reserves its own seat before it starts anything.
		reservation, err := s.Registry.Reserve()
		s.Registry.Release(reservation)
		return err
	})
	if refused != nil {
		api.Error(w, refused.status, refused.dashboardCode, refused.message)
		return
	}
	if request.StartInterception {
		var err error
		if snapshot, err = s.supervise(request); err != nil {
			api.Error(w, http.StatusInternalServerError, "INTERCEPTION_FAILED", err.Error())
			return
		}
	}
	api.JSON(w, http.StatusCreated, created{snapshot.ID, snapshot.ToolName, snapshot.RootPID, request.StartInterception})
}

// supervise runs `exec` as a child, so that a stuck or crashed session cannot take the daemon
// with it, and waits for that child to register its session.
func (s *Service) supervise(request createRequest) (wire.Snapshot, error) {
	args := append([]string{"exec", "--"}, request.Command...)
	if request.RootPID != 0 {
		args = []string{"exec", "--attach", strconv.Itoa(int(request.RootPID))}
	}
	cmd, err := s.Self(args...)
	if err != nil {
		return wire.Snapshot{}, err
	}
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return wire.Snapshot{}, err
	}
	l := &launch{toolName: request.ToolName, admitted: make(chan wire.Snapshot, 1)}
	s.mu.Lock()
	if err = cmd.Start(); err == nil {
		if s.launched == nil {
			s.launched = map[int]*launch{}
		}
		s.launched[cmd.Process.Pid] = l
	}
	s.mu.Unlock()
	if err != nil {
		return wire.Snapshot{}, err
	}

	exited := make(chan error, 1)
	go func() {
		said, _ := io.ReadAll(io.LimitReader(stderr, maxFailureBytes))
		_, _ = io.Copy(io.Discard, stderr)
		_ = cmd.Wait() // what it said explains more than its exit status
		s.mu.Lock()
		delete(s.launched, cmd.Process.Pid)
		s.mu.Unlock()
		exited <- errors.New("the session did not start: " + strings.TrimSpace(string(said)))
	}()
	select {
	case snapshot := <-l.admitted:
		return snapshot, nil
	case err = <-exited:
		if len(l.admitted) > 0 { // a short command can be over before this goroutine runs
			return <-l.admitted, nil
		}
		return wire.Snapshot{}, err
	case <-time.After(launchTimeout):
		_ = cmd.Process.Kill()
		return wire.Snapshot{}, fmt.Errorf("the session did not start within %v", launchTimeout)
	}
}

func (s *Service) launchOf(snapshot wire.Snapshot) *launch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.launched[snapshot.SupervisorPID]
}

// rename gives a launched session the name that the dashboard asked for.
func (s *Service) rename(snapshot *wire.Snapshot) {
	if l := s.launchOf(*snapshot); l != nil {
		snapshot.ToolName = l.toolName
	}
}

// announce tells the request that launched a session, if one did, that it has started.
func (s *Service) announce(snapshot wire.Snapshot) {
	if l := s.launchOf(snapshot); l != nil {
		select {
		case l.admitted <- snapshot:
		default:
		}
	}
}
