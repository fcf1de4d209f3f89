package database

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheLogOfAVanishedDatabaseIsNotReplayedOntoANewOne(t *testing.T) {
	format := Format{ApplicationID: 7, Schema: "CREATE TABLE notes (text)"}
	path := filepath.Join(t.TempDir(), "notes.db")
	db, err := format.OpenWriter(path)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec("INSERT INTO notes VALUES ('only in the log')")
	require.NoError(t, err)
	require.NoError(t, os.Rename(path, path+".moved"))

	_, err = format.OpenWriter(path)
	require.ErrorContains(t, err, "notes.db-wal belongs to a database that is gone")
	require.NoFileExists(t, path)
}
