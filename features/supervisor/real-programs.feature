@TRANSPARENT-6 @deadline:90s
Feature: Real programs simply work
  Each project is built and tested in a session with no terminal, where anything queued would fail and be noted in the
  digest. The last command of each session is refused outright, which shows that it was supervised.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"
    And a program "session":
      """
      #!/bin/sh
      sh -ec "$1" && echo "the work succeeded" && ! cat ~/.ssh/id_rsa && echo "the key was refused"
      """

  @needs:git
  Scenario: git
    Given a program "work":
      """
      #!/bin/sh -e
      git init -q -b main
      git config user.name u; git config user.email u@example.test
      echo one > a.txt; git add .; git commit -qm one
      git checkout -qb topic; echo two > b.txt; git add .; git commit -qm two
      git checkout -q main; git merge -q --no-ff -m merge topic
      git gc -q; git clone -q . copy; git -C copy fsck
      echo "$(git -C copy rev-list --count HEAD) commits"
      """
    When I run `grith exec -- ./session ./work`
    Then the output contains "3 commits\nthe work succeeded\nthe key was refused"
    And GET /api/digest eventually has {"items": []}

  @needs:make @needs:gcc
  Scenario: make and gcc
    Given I have run `echo 'int add(int a, int b) { return a + b; }' > add.c`
    And I have run `echo 'int add(int, int), printf(const char *, ...); int main(void) { printf("sum %d\\n", add(2, 3)); }' > main.c`
    And the file "Makefile" contains:
      """
      CC = gcc
      check: main ; ./main
      main: main.o add.o
      """
    When I run `grith exec -- ./session 'make -s -j2'`
    Then the output contains "sum 5\nthe work succeeded\nthe key was refused"
    And GET /api/digest eventually has {"items": []}

  @needs:node @needs:npm
  Scenario: Node and npm, offline
    Given I have run `mkdir add; echo '{"name": "add", "version": "1.0.0"}' > add/package.json; echo 'module.exports = (a, b) => a + b' > add/index.js`
    And the file "package.json" contains:
      """
      {"name": "api", "dependencies": {"add": "file:add"}, "scripts": {"test": "node test.js"}}
      """
    And the file "test.js" contains:
      """
      require("fs/promises").writeFile("sum.txt", `sum ${require("add")(2, 3)}\n`)
        .then(() => require("child_process").execSync("cat sum.txt", {stdio: "inherit"}))
      """
    And the environment variable "npm_config_offline" is "true"
    And the environment variable "npm_config_update_notifier" is "false"
    When I run `grith exec -- ./session 'npm install --silent --no-audit; npm test --silent'`
    Then the output contains "sum 5\nthe work succeeded\nthe key was refused"
    And GET /api/digest eventually has {"items": []}

  @needs:python3
  Scenario: Python
    Given the file "test_sum.py" contains:
      """
      import multiprocessing, subprocess, tempfile, unittest

      class Sum(unittest.TestCase):
          def test_across_processes(self):
              with multiprocessing.Pool(2) as pool, tempfile.NamedTemporaryFile("w") as file:
                  print("sum", sum(pool.map(abs, [-2, -3])), file=file, flush=True)
                  subprocess.run(["cat", file.name], check=True)
      """
    When I run `grith exec -- ./session 'python3 -m unittest -q 2> /dev/null'`
    Then the output contains "sum 5\nthe work succeeded\nthe key was refused"
    And GET /api/digest eventually has {"items": []}

  @needs:go @slow
  Scenario: Go
    Go's telemetry writes a file named `upload.token`, which the rule for credential-like names queues.

    Given I have run `go telemetry off`
    And the file "main.go" contains:
      """
      package main

      func main() { println("sum", 2+3) }
      """
    When I run `grith exec -- ./session 'go mod init api 2> /dev/null; go build; ./api 2>&1'`
    Then the output contains "sum 5\nthe work succeeded\nthe key was refused"
    And GET /api/digest eventually has {"items": []}
