@EXEC-37 @deadline:90s
Feature: Real projects build and pass their tests
  Each runs with no terminal, where a call that would have been held fails. The last read shows that the session is supervised.

  Background:
    Given a secret in "~/.ssh/id_rsa"
    And a program "~/supervised":
      """
      #!/bin/sh
      grith exec -- sh -ec "$1"'; ! cat ~/.ssh/id_rsa'
      """

  @needs:git
  Scenario: git
    Given the file "~/.gitconfig" contains:
      """
      [user]
      name = u
      email = u@example.org
      """
    When I run:
      """
      ~/supervised 'git init -q -b main; echo one > a; git add a; git commit -qm one
        git switch -qc topic; echo two > b; git add b; git commit -qm two
        git switch -q main; echo three >> a; git stash -q; git merge -q topic; git stash pop -q; git commit -qam three
        git gc -q; git clone -q . ../copy; git -C ../copy log --format=%s | paste -s'
      """
    Then the exit code is 0
    And stdout is "three\ttwo\tone"
    And stderr contains "0 quarantined     ◆  1 denied"

  @needs:make @needs:gcc
  Scenario: make and gcc
    Given the file "main.c" contains:
      """
      #include <stdio.h>
      int twice(int n);
      int main(void) { printf("%d\n", twice(21)); }
      """
    And the file "twice.c" contains:
      """
      int twice(int n) { return 2 * n; }
      """
    And the file "Makefile" contains:
      """
      check: app; ./app
      app: main.o libtwice.a; gcc -o $@ $^
      libtwice.a: twice.o; ar rcs $@ $^
      %.o: %.c; gcc -c $<
      """
    When I run `~/supervised 'make -s -j 2'`
    Then the exit code is 0
    And stdout is "42"
    And stderr contains "0 quarantined     ◆  1 denied"

  @needs:go
  Scenario: Go
    The world's build cache starts empty, and linking a program would mean compiling the runtime, so this builds two
    libraries. Telemetry is off, since the name of its lock file, upload.token, is one that the rules hold.

    Given the file "go.mod" contains:
      """
      module example.org/api
      """
    And the file "token/token.go" contains:
      """
      package token

      func Twice(n int) int { return 2 * n }
      """
    And the file "api.go" contains:
      """
      package api

      import "example.org/api/token"

      var Answer = token.Twice(21)
      """
    And I have run `go telemetry off`
    When I run `GOTOOLCHAIN=local ~/supervised 'go build -o api.a .; go list -f {{.Stale}} ./token'`
    Then the exit code is 0
    And stdout is "false"
    And the file "api.a" contains "Answer"
    And stderr contains "0 quarantined     ◆  1 denied"

  @needs:node @needs:npm
  Scenario: Node and npm, offline
    Node probes for io_uring, which is refused, so the denials are not counted here.

    Given the file "twice/package.json" contains:
      """
      {"name": "twice", "version": "1.0.0"}
      """
    And the file "twice/index.js" contains:
      """
      module.exports = n => 2 * n
      """
    And the file "package.json" contains:
      """
      {"name": "api", "version": "1.0.0", "dependencies": {"twice": "file:twice"}, "scripts": {"test": "node test.js"}}
      """
    And the file "test.js" contains:
      """
      console.log(require("twice")(21))
      """
    When I run `npm_config_offline=true npm_config_update_notifier=false ~/supervised 'npm install -s --install-links --no-audit; npm test -s'`
    Then the exit code is 0
    And stdout is "42"
    And GET /api/digest eventually has {"total": 0}

  @needs:python3
  Scenario: Python
    Given the file "twice.py" contains:
      """
      def twice(n):
          return 2 * n
      """
    And the file "test_twice.py" contains:
      """
      import multiprocessing, secrets, subprocess, tempfile, unittest
      from twice import twice

      class Twice(unittest.TestCase):
          def test_in_other_processes(self):
              with multiprocessing.Pool(2) as pool, tempfile.TemporaryDirectory() as scratch:
                  with open(scratch + "/answer", "w") as answer:
                      print(pool.apply(twice, [21]), file=answer)
                  subprocess.run(["cat", answer.name], check=True)
      """
    When I run `~/supervised 'python3 -m venv --without-pip .venv; .venv/bin/python -m unittest -q'`
    Then the exit code is 0
    And stdout is "42"
    And stderr contains "0 quarantined     ◆  1 denied"
