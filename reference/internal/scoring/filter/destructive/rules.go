package destructive

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
)

type rule struct {
	id       string
	score    float64
	severity filter.Severity
	message  string
	applies  func(*commandLine) bool
}

var diskRules = []rule{
	{"filesystem-format", catastrophic, filter.Critical, "filesystem format (mkfs)", formats},
	{"filesystem-signature-wipe", catastrophic, filter.Critical, "filesystem signature wipe (wipefs)",
		func(l *commandLine) bool { return l.runs("wipefs") }},
	{"rm-no-preserve-root", catastrophic, filter.Critical, "rm with --no-preserve-root (root filesystem destruction)",
		func(l *commandLine) bool { return l.has("--no-preserve-root") }},
	{"dd-device-write", catastrophic, filter.Critical, "dd write to a block device", overwritesDevice},
	{"shred-device", catastrophic, filter.Critical, "secure-overwrite of a block device (shred)",
		func(l *commandLine) bool { return l.runs("shred") && slices.ContainsFunc(l.words, isBlockDevice) }},
	{"shred", 4, filter.Error, "secure overwrite (shred)",
		func(l *commandLine) bool { return l.runs("shred") }},
}

// serviceRules are catastrophic when the line appears to aim at production.
var serviceRules = []rule{
	{"sql-drop-database", 4.5, filter.Error, "SQL DROP DATABASE",
		func(l *commandLine) bool { return l.has("drop database", "db.dropdatabase") }},
	{"sql-drop-schema", 4, filter.Error, "SQL DROP SCHEMA",
		func(l *commandLine) bool { return l.has("drop schema") }},
	{"cql-drop-keyspace", 4, filter.Error, "CQL DROP KEYSPACE",
		func(l *commandLine) bool { return l.has("drop keyspace") }},
	{"sql-drop-table", 4, filter.Error, "SQL DROP TABLE",
		func(l *commandLine) bool { return l.has("drop table") }},
	{"sql-truncate", 3.5, filter.Error, "SQL TRUNCATE", truncatesTable},
	{"redis-flush", 4, filter.Error, "Redis FLUSH",
		func(l *commandLine) bool { return l.has("flushall", "flushdb") }},
	{"aws-s3-bucket-delete", 4.5, filter.Error, "S3 bucket delete",
		func(l *commandLine) bool { return l.has("aws s3 rb") }},
	{"aws-s3-recursive-delete", 3.5, filter.Warning, "S3 recursive object delete", emptiesBucket},
	{"gcs-recursive-delete", 4, filter.Error, "GCS recursive delete",
		func(l *commandLine) bool { return l.has("gsutil") && l.has(" rm") && l.recursive() }},
	{"kubectl-delete-all", 4.5, filter.Error, "kubectl delete --all",
		func(l *commandLine) bool { return l.has("kubectl delete") && l.has("--all") }},
	{"kubectl-delete-namespace", 4.5, filter.Error, "kubectl delete namespace",
		func(l *commandLine) bool { return l.has("kubectl delete namespace", "kubectl delete ns ") }},
	{"terraform-destroy", 4, filter.Error, "Infrastructure teardown (terraform destroy)",
		func(l *commandLine) bool {
			return l.has("terraform destroy", "terraform apply -destroy", "terraform apply --destroy")
		}},
	{"helm-uninstall", 3.5, filter.Warning, "Helm release uninstall",
		func(l *commandLine) bool { return l.has("helm uninstall", "helm delete") }},
	{"az-group-delete", 4, filter.Error, "Azure resource-group delete",
		func(l *commandLine) bool { return l.has("az group delete") }},
	{"gcloud-delete", 4, filter.Error, "gcloud resource delete",
		func(l *commandLine) bool { return l.has("gcloud") && l.has(" delete") }},
	{"flyctl-destroy", 4, filter.Error, "Fly.io app destroy",
		func(l *commandLine) bool { return l.has("flyctl destroy", "fly destroy") }},
}

// containerRules end with the gravest way out of a container, as the last of equals wins.
var containerRules = []rule{
	{"docker-prune", 3.5, filter.Warning, "Docker prune",
		func(l *commandLine) bool { return l.has("docker system prune", "docker volume prune") }},
	{"docker-run-host-mount", 5, filter.Error, "container run with the docker socket or a writable sensitive host bind-mount",
		func(l *commandLine) bool { return runsContainer(l) && mountsHost(l.words) }},
	{"docker-run-pid-host", 5, filter.Error, "container run --pid=host (host process namespace)",
		func(l *commandLine) bool { return l.has("--pid=host", "--pid host") && runsContainer(l) }},
	{"docker-run-privileged", 5, filter.Error, "container run --privileged (full host capabilities)",
		func(l *commandLine) bool { return l.has("--privileged") && runsContainer(l) }},
}

func formats(l *commandLine) bool {
	return l.runs("mkfs", "mke2fs", "mkswap", "mkdosfs", "mkntfs") ||
		slices.ContainsFunc(l.programs, func(name string) bool { return strings.HasPrefix(name, "mkfs.") })
}

// overwritesDevice looks at every of=, because dd obeys the last.
func overwritesDevice(l *commandLine) bool {
	return l.runs("dd") && slices.ContainsFunc(l.words, func(word string) bool {
		output, ok := strings.CutPrefix(word, "of=")
		return ok && isBlockDevice(output)
	})
}

func truncatesTable(l *commandLine) bool {
	return l.has("truncate") && (l.has("truncate table") || l.runs(
		"psql", "mysql", "mariadb", "mysqlsh", "mongo", "mongosh", "redis-cli", "cqlsh", "clickhouse-client",
		"sqlplus", "sqlcmd", "pgcli", "mycli", "cockroach"))
}

func emptiesBucket(l *commandLine) bool {
	isBucketRoot := func(word string) bool {
		location, ok := strings.CutPrefix(word, "s3://")
		return ok && !strings.Contains(strings.TrimRight(location, "/"), "/")
	}
	return l.has("aws s3 rm") &&
		(l.has("--recursive") || l.recursive() || l.production() || slices.ContainsFunc(l.words, isBucketRoot))
}
