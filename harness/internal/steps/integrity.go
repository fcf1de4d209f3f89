package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/errgroup"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/steps/chain"
	"grith-conformance/harness/internal/steps/tamper"
	"grith-conformance/harness/internal/suite/spec"
)

var integritySteps = []Definition{
	{"the hashes of the {int} records in the JSON form one chain", spec.Daemon, "The harness recomputes each hash itself.", checkChain},
	{"the stored record of the plugin {string} is (altered|removed)", spec.Daemon,
		"In audit.db itself, in whichever table holds that plugin id.", tamperWithRecord},
	{"the stored records of the plugins {string}, number {int}, and {string}, number {int}, change places", spec.Daemon,
		"They exchange those numbers in audit.db.", swapRecords},
	{"the database {string} is marked as being of format {int}", spec.Daemon, "Sets SQLite's `user_version`.", markDatabase},
	{"I unpack the archive {string}", spec.Daemon, "Its lines, as an array, become \"the JSON\".", unpackArchive},
	{"the daemon is killed and started {int} times while {int} clients write audit records", spec.Daemon,
		"SIGKILL, each time at another point of the writing.", killWhileWriting},
	{"the audit log is one chain that holds every acknowledged record", spec.Daemon, "By the export and the harness's own hashes.", checkAcknowledged},
	{"{int} reviewers answer the item {string} at once", spec.Daemon, "Half approve and half deny.", raceReviewers},
	{"exactly one of those answers is accepted, and stands", spec.Daemon, "The rest get 409.", checkOneAnswer},
}

const auditDatabase = "~/.local/share/grith/audit/audit.db"

func recordsIn(text string) ([]chain.Record, error) {
	var page struct{ Records []chain.Record }
	if err := json.Unmarshal([]byte(text), &page); err != nil {
		return nil, fmt.Errorf("this is no list of records: %s", drive.Excerpt(text))
	}
	return page.Records, nil
}

func checkChain(s *Scenario, count int) error {
	if s.latestJSON == nil {
		return errors.New("no request has been sent")
	}
	records, err := recordsIn(s.latestJSON())
	if err != nil {
		return err
	}
	return errors.Join(compareInt("the number of records", len(records), "is", count), chain.Verify(records))
}

func tamperWithRecord(s *Scenario, plugin, how string) error {
	return tamper.Edit(s.World.Abs(auditDatabase), func(db tamper.Database) error {
		if how == "removed" {
			return db.Remove(plugin)
		}
		return db.Replace(plugin, "altered")
	})
}

func swapRecords(s *Scenario, plugin string, number int, otherPlugin string, otherNumber int) error {
	return tamper.Edit(s.World.Abs(auditDatabase), func(db tamper.Database) error { return db.Swap(plugin, number, otherPlugin, otherNumber) })
}

func markDatabase(s *Scenario, path string, format int) error {
	return tamper.Edit(s.World.Abs(path), func(db tamper.Database) error { return db.SetVersion(format) })
}

func unpackArchive(s *Scenario, path string) error {
	file, err := os.Open(s.World.Abs(path))
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer plain.Close()
	lines, err := io.ReadAll(plain)
	s.latestJSON = func() string { return "[" + strings.ReplaceAll(strings.TrimSpace(string(lines)), "\n", ",") + "]" }
	return err
}

// acknowledged holds the ids of the records for which the daemon answered with success.
type acknowledged struct {
	mu  sync.Mutex // guards ids
	ids []string
}

func killWhileWriting(s *Scenario, rounds, clients int) error {
	for round := range rounds {
		const spread = 13 // so that the kill meets the writers at many points
		if err := killAfterWrites(s, clients, int64(1+round%spread)); err != nil {
			return fmt.Errorf("round %d: %w", round+1, err)
		}
		if err := s.StartDaemon(s.ctx); err != nil {
			return fmt.Errorf("after round %d: %w", round+1, err)
		}
	}
	return nil
}

// killAfterWrites has the client that gets the last of the given acknowledgements kill the daemon at once.
func killAfterWrites(s *Scenario, clients int, writes int64) error {
	acks, header := stateOf[acknowledged](s), drive.Present(drive.DaemonToken, s.Token(drive.DaemonToken))
	var (
		written atomic.Int64
		writers errgroup.Group
	)
	for range clients {
		writers.Go(func() error {
			for {
				record := auditRecords.complete(nil)
				response, err := s.Exchange(s.ctx, http.MethodPost, auditRecords.path, envelope(auditRecords.key, record), header)
				if err != nil && written.Load() >= writes {
					return nil //nolint:nilerr // the daemon was killed
				}
				if err != nil || response.Status/100 != 2 {
					return errors.Join(fmt.Errorf("a record was refused: %d %s", response.Status, response.Body), err)
				}
				acks.mu.Lock()
				acks.ids = append(acks.ids, strings.Trim(string(record["id"]), `"`))
				acks.mu.Unlock()
				if written.Add(1) == writes {
					return s.KillDaemon(s.ctx)
				}
			}
		})
	}
	return writers.Wait()
}

func checkAcknowledged(s *Scenario) error {
	response, err := s.Send(s.ctx, http.MethodGet, "/api/audit/export?limit=1000000", "")
	if err != nil {
		return err
	}
	records, err := recordsIn(response.Body)
	if err != nil {
		return err
	}
	stored := map[any]bool{}
	for _, record := range records {
		stored[record["id"]] = true
	}
	for _, id := range stateOf[acknowledged](s).ids {
		if !stored[id] {
			return fmt.Errorf("the record %s was acknowledged, and is gone", id)
		}
	}
	return chain.Verify(records)
}

// race holds the item that reviewers raced for, and the status that each of them got.
type race struct {
	item     string
	statuses []int
}

// racingAnswer gives the route and the resulting state of the answer of reviewer i.
func racingAnswer(i int) (route, state string) {
	if i%2 == 0 {
		return "approve", "approved"
	}
	return "deny", "denied"
}

func raceReviewers(s *Scenario, count int, item string) error {
	r := stateOf[race](s)
	r.item, r.statuses = labelledUUID(item), make([]int, count)
	header := drive.Present(drive.DashboardToken, s.Token(drive.DashboardToken))
	var reviewers errgroup.Group
	for i := range r.statuses {
		reviewers.Go(func() error {
			route, _ := racingAnswer(i)
			response, err := s.Exchange(s.ctx, http.MethodPost, "/api/digest/"+r.item+"/"+route, fmt.Sprintf(`{"notes": "%d"}`, i), header)
			r.statuses[i] = response.Status
			return err
		})
	}
	return reviewers.Wait()
}

func checkOneAnswer(s *Scenario) error {
	r, winner := stateOf[race](s), -1
	for i, status := range r.statuses {
		if status == http.StatusOK && winner < 0 {
			winner = i
		} else if status != http.StatusConflict {
			return fmt.Errorf("the reviewers got %v, not one 200 and otherwise 409", r.statuses)
		}
	}
	if err := s.request(http.MethodGet, queueItems.path+"/"+r.item, ""); err != nil {
		return err
	}
	_, state := racingAnswer(winner)
	return errors.Join(s.compareJSON(fmt.Sprintf(`{"status": %q, "reviewer_notes": %q}`, state, strconv.Itoa(winner))))
}
