// Package tamper edits a SQLite database behind its owner's back. It assumes no schema: a row is known by a text that
// only it holds, in whichever table and column.
package tamper

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"

	_ "modernc.org/sqlite" // the driver
)

// Database is an open database file.
type Database struct{ db *sql.DB }

// Edit opens the existing database at path, hands it to edit and closes it.
func Edit(path string, edit func(Database) error) error {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(path)+"?mode=rw&_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	return errors.Join(edit(Database{db}), db.Close())
}

// Replace changes every cell that is exactly marker.
func (d Database) Replace(marker, replacement string) error {
	return d.wherever(marker, func(table, column string) error {
		_, err := d.db.Exec("UPDATE "+quote(table)+" SET "+quote(column)+" = ? WHERE "+quote(column)+" = ?", replacement, marker)
		return err
	})
}

// Remove deletes every row that holds marker.
func (d Database) Remove(marker string) error {
	return d.wherever(marker, func(table, column string) error {
		_, err := d.db.Exec("DELETE FROM "+quote(table)+" WHERE "+quote(column)+" = ?", marker)
		return err
	})
}

// Swap makes two rows change places: they exchange every integer column in which they hold the given positions.
func (d Database) Swap(first string, firstPosition int, second string, secondPosition int) error {
	swapped := false
	err := d.wherever(first, func(table, holder string) error {
		columns, err := d.texts("SELECT name FROM pragma_table_info(?)", table)
		if err != nil {
			return err
		}
		for _, column := range columns {
			// By way of a negative number, as the column may be a key.
			for _, move := range []struct {
				marker   string
				from, to int
			}{{first, firstPosition, -1}, {second, secondPosition, firstPosition}, {first, -1, secondPosition}} {
				result, err := d.db.Exec(fmt.Sprintf("UPDATE %s SET %[2]s = ? WHERE %[2]s = ? AND %s = ?", quote(table), quote(column), quote(holder)),
					move.to, move.from, move.marker)
				if err != nil {
					return err
				}
				if changed, _ := result.RowsAffected(); changed > 0 && move.marker == second {
					swapped = true
				}
			}
		}
		return nil
	})
	if err == nil && !swapped {
		return fmt.Errorf("no column holds the position of %q", second)
	}
	return err
}

// SetVersion sets SQLite's user_version.
func (d Database) SetVersion(version int) error {
	_, err := d.db.Exec(fmt.Sprintf("PRAGMA user_version = %d", version))
	return err
}

// wherever calls edit for each column in which marker occurs, and fails if there is none.
func (d Database) wherever(marker string, edit func(table, column string) error) error {
	places, err := d.texts(`SELECT t.name || char(10) || c.name FROM sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite_%'`)
	if err != nil {
		return err
	}
	found := false
	for _, place := range places {
		table, column, _ := strings.Cut(place, "\n")
		hits, err := d.texts("SELECT 'hit' FROM "+quote(table)+" WHERE "+quote(column)+" = ?", marker)
		if err == nil && len(hits) > 0 {
			found, err = true, edit(table, column)
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("no column of any table holds %q", marker)
	}
	return nil
}

func (d Database) texts(query string, args ...any) ([]string, error) {
	rows, err := d.db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var texts []string
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, rows.Err()
}

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
